/* The runtime: the read-only files without which no program starts. It never includes what an agent
 * can change, or a folder that holds the home or the project. */
#pragma once

#include "box/zones/plan.h"

/* Adds the system's folders, those on the caller's PATH, and the installs of common toolchains. */
void runtime_add_to_plan(plan *reach);

/* Adds the program `name` that is about to be started from `folder`, with its install, unless an
 * agent could have chosen it. */
void runtime_add_program(plan *reach, const char *folder, const char *name);

/* Adds an existing path. Returns it resolved, or NULL if it is absent, too wide, or in a place that
 * an agent can change. */
const char *runtime_add(plan *reach, const char *path, const char *why);

/* As runtime_add(), but adds only the links on the way, for a caller that will add a part of the
 * path. */
const char *runtime_resolve(plan *reach, const char *path);

/* Makes `~/x` work in the private home, if `path` is the caller's `~/x`. */
void runtime_link_from_home(plan *reach, const char *path);

/* True if adding the runtime to a plan could hide `path`, as a toolchain's credentials. It is for
 * plans that lack the runtime. */
bool runtime_may_hide(const char *path);
