/* In the box, git cannot read a hidden file that it tracks. It would take that file for changed,
 * and `git add -A`, `commit -a` and `stash` would all stop at it. So while a box is open, the index
 * tells git to leave such files alone, as `git update-index --skip-worktree` does.
 *
 * A list beside the index names the files that vetbox marked, so that the user's own marks stay.
 * Each open box holds a shared lock on that list, and the last to close takes the marks off. If it
 * is killed first, the next run does so. */
#pragma once

#include "box/zones/plan.h"

/* The repository in which a box has marked files, and its list of them. Each is a descriptor, or
 * -1. */
typedef struct {
    int git_folder, list;
} git_skipped;

#define GIT_NOTHING_SKIPPED {-1, -1}

/* Marks the files in the territory's repository, if the finished plan lets the agent write its
 * index. It may be called again. If it cannot mark them, git itself says what it cannot read. */
void git_skipped_mark(git_skipped *self, const plan *reach);

/* Takes the marks off, unless another box needs them. Returns false if marks stay that should have
 * come off. */
bool git_skipped_unmark(git_skipped *self);
