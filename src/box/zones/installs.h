/* An install is a folder that holds a toolchain, or the many versions that a manager keeps. The box
 * shows it without its credentials. */
#pragma once

#include "box/zones/plan.h"

/* Where things lie in an install. Each member is a list of patterns with spaces between them,
 * relative to the install's folder. */
typedef struct {
    const char *parts;    /* the names to show; NULL for the whole */
    const char *versions; /* the folders that each hold a toolchain; may be NULL */
} install_layout;

/* Shows the install at `path`, and hides its credentials. Returns `path` resolved, or NULL if the
 * runtime cannot have it. */
const char *install_add(plan *reach, const char *path, install_layout layout);

/* Adds the install whose programs lie in `folder`, if there is one: a virtual or conda environment,
 * or a toolchain that was unpacked from an archive. */
void install_add_above(plan *reach, const char *folder);
