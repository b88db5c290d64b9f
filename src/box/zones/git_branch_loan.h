/* Lends a worktree's branch to the boxes that work there, and takes it back; see git_worktree.h.
 *
 * The agent must be able to write HEAD, or no rebase would work. So HEAD says which branch to lend
 * only while no loan is open, and a loan closes only once HEAD is on that branch or on none. The
 * ledger records the open loan, so it holds for boxes side by side, and after a kill. */
#pragma once

#include "box/zones/event.h"
#include "box/zones/git_stand_in.h"

typedef struct {
    open_worktree tree;
    int borrowers; /* a file on which each open box holds a shared lock; -1 if nothing is lent */
    box_listener listener;
} git_branch_loan;

/* Lends the branch to a box, if the finished plan has a stand-in. Whatever this returns, the caller
 * ends with git_branch_take_back(). The listener hears of all that the agent did and that is not
 * kept. */
bool git_branch_lend(git_branch_loan *loan, const plan *reach, box_listener listener, fault *error);

/* Carries the branch from whichever side has moved it to the other. */
void git_branch_carry(const git_branch_loan *loan);

/* Carries the branch out one last time, and closes the loan unless another box has it. This box
 * must be dead. */
void git_branch_take_back(git_branch_loan *loan);
