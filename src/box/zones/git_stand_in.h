/* The folder that git in the box takes for a worktree's repository; git_worktree.h says why. All
 * branches start as lines of its packed-refs, so each ref that has a file there is the agent's
 * work.
 */
#pragma once

#include "box/zones/git_repository.h"

/* The folders of a worktree. The last four are descriptors, or -1. */
typedef struct {
    git_repository paths;
    int common, own, ledger, stand_in;
} open_worktree;

/* Makes the stand-in anew, with no branches yet. No box may be using it. */
bool git_stand_in_renew(open_worktree *tree);

/* Brings the stand-in's branches up to date with the repository's, unless the agent has changed
 * their list. */
bool git_stand_in_refresh(const open_worktree *tree);

/* True if the agent has deleted, renamed or packed a branch there. */
bool git_stand_in_list_changed(const open_worktree *tree);
