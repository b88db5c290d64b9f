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

/* Lends the branch and marks the hidden files. Call it with the finished plan, before the box is
 * built. Whatever it returns, the caller ends with git_loan_end(), and the plan must last until
 * then. The listener hears, as denied writes, of all that git did in the box and that is not
 * kept. */
bool git_loan_begin(git_loan *loan, const plan *reach, box_listener listener, fault *error);

/* Brings the branch and the marks up to date. A lasting box calls it before and after each command,
 * with the latest finished plan. */
void git_loan_update(git_loan *loan, const plan *latest);

/* Takes the branch back and the marks off. The box must be dead. */
void git_loan_end(git_loan *loan);
