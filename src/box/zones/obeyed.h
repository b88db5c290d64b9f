/* Freezing the files that a program on the host obeys later, such as git's hooks. */
#pragma once

#include "box/zones/plan.h"

/* Resolves a path, and freezes each link on the way. Freezing only ever takes access away, so
 * following an agent's links here is safe. An agent could shut a folder now and open it in the box,
 * so one that cannot be searched is frozen whole. */
bool obeyed_resolve(plan *reach, const char *base, const char *path, const char *why,
                    path_text *resolved);

/* Freezes what the links in a folder of hooks lead to, which is often a script in the work tree. */
void obeyed_freeze_link_targets(plan *reach, const char *folder, const char *why);

/* Freezes an absolute path among the agent's own files, if it exists. It stays writable if the
 * configuration grants that very path or something in it, and in a gated change, whose edits do not
 * reach the host's files. */
void obeyed_freeze(plan *reach, const char *path, const char *why);

/* Mode "landlock" refuses a plan with a lock inside a writable folder. In that mode, this turns the
 * entries from `first` on into paths to warn of. */
void obeyed_waive_locks(plan *reach, size_t first);
