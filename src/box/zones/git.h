/* Git runs a repository's hooks and obeys its config later, outside the box, so an agent must not
 * write them. Those are git's control files. This header freezes the ones that exist, and after a
 * run finds any that are new.
 *
 * The other files named git*.h keep git working in the box. git_identity.h makes up its settings,
 * git_worktree.h lets it commit in a linked worktree, and git_loan.h does what it needs on the
 * host. The rest read and write git's own files. */
#pragma once

#include "box/zones/plan.h"

#include <time.h>

#define GIT_CONTROL "Git would run this outside the box (read-only)"

/* The reason for a frozen config. It spells out the effect, because git says that `push -u` has set
 * an upstream even when it could not write that file. */
#define GIT_SETTINGS                                                                               \
    "Git would obey this outside the box, so no upstream, remote or other setting is saved "       \
    "(read-only)"

/* Freezes the control files of the repositories that the agent can write, and shows a worktree the
 * repository that it belongs to. */
void git_add_to_plan(plan *reach);

/* Freezes the control files in one git folder, and in those of its submodules and worktrees. */
void git_freeze_folder(plan *reach, const char *git_folder);

/* Lists the files that have changed since `start`, and that git or a coding agent may obey outside
 * the box. They were absent before, so they could not be frozen. Of the plan it needs only the
 * agent's territory and write_access, the write and frozen entries, and the zones' project root and
 * home. */
void git_find_new_control_files(plan *reach, struct timespec start, name_list *found);
