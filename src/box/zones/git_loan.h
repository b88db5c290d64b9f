/* What git needs done on the host while a box is open: a worktree's branch is lent to the box, and
 * git is told to skip the hidden files that it tracks. */
#pragma once

#include "box/zones/git_branch_loan.h"
#include "box/zones/git_skipped.h"

typedef struct {
    const plan *reach;
    git_branch_loan branch;
    git_skipped skipped;
} git_loan;

/* Call it with the finished plan, before the box is built. The plan must last until git_loan_end(),
 * which the caller ends with whatever this returns. The listener hears, as denied writes, of all
 * that git did in the box and that is not kept. */
bool git_loan_begin(git_loan *loan, const plan *reach, box_listener listener, fault *error);

/* For a box that lasts: call it before and after each command, with the latest finished plan. */
void git_loan_update(git_loan *loan, const plan *latest);

/* Call it once the box is dead. */
void git_loan_end(git_loan *loan);
