/* The read-only files without which no program starts. */
#pragma once

#include "box/zones/plan.h"

/* The system's, the folders on the caller's PATH, and the install roots of common toolchains. */
void runtime_add_to_plan(plan *reach);

/* The program that is about to be started from `folder`, unless an agent could have chosen it. */
void runtime_add_program(plan *reach, const char *folder, const char *name);

/* Adds an existing path. Returns it resolved, or NULL if it is absent, too wide, or in a place that
 * an agent can change. */
const char *runtime_add(plan *reach, const char *path, const char *why);

/* The same, but it adds only the links on the way, for a caller that will add a part of the path.
 */
const char *runtime_resolve(plan *reach, const char *path);

/* Makes `~/x` work in the private home, if `path` is the caller's `~/x`. */
void runtime_link_from_home(plan *reach, const char *path);

/* False if the runtime cannot hide the path, wherever the toolchains lie. */
bool runtime_may_hide(const char *path);
