/* Git runs a repository's hooks and obeys its config later, outside the box. */
#pragma once

#include "box/zones/plan.h"

#include <time.h>

#define GIT_CONTROL "Git would run this outside the box (read-only)"

/* Git says that `push -u` has set an upstream even when it could not write this file. */
#define GIT_SETTINGS                                                                               \
    "Git would obey this outside the box, so no upstream, remote or other setting is saved "       \
    "(read-only)"

/* Freezes those files in the repositories that the agent can write, and shows a worktree the
 * repository that it belongs to. */
void git_add_to_plan(plan *reach);

/* Freezes them in one git folder, and in those of its submodules and worktrees. */
void git_freeze_folder(plan *reach, const char *git_folder);

/* What is absent cannot be frozen. Lists the files that have changed since `start`, and that git or
 * a coding agent may obey outside the box. Of the plan it needs only the agent's territory and
 * write_access, the write and frozen entries, and the zones' project root and home. */
void git_find_new_control_files(plan *reach, struct timespec start, name_list *found);
