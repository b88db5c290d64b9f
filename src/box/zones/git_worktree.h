/* What a box needs for commits in a linked worktree that is the agent's territory.
 *
 * Git moves a branch by renaming a lock file over the branch's file. So whoever can commit must be
 * able to write the folder of branches, and could then move any branch in it. The box therefore
 * never writes that folder. There, the worktree's `commondir` leads git to a stand-in for the
 * repository, which has a copy of the branches, and links to everything else. git_branch_loan.h
 * fills the stand-in, and carries the one branch back. */
#pragma once

#include "box/zones/git_repository.h"
#include "box/zones/plan.h"

/* The stand-in, and the ledger in which vetbox records what it lent. Both lie in the worktree's own
 * git folder, so git removes them with the worktree. The agent can write the stand-in and not the
 * ledger. */
#define WORKTREE_STAND_IN "vetbox-stand-in"
#define WORKTREE_LEDGER "vetbox-ledger"

/* Makes on the host what git_worktree_add_to_plan() will mount or lock. */
bool git_worktree_make_files(const plan *reach, fault *error);

/* Grants the objects and the worktree's own git folder. It is only for the plan of a box: a hook,
 * whose agent works on the host's own files, must go on refusing them. */
void git_worktree_add_to_plan(plan *reach);

/* Finds the repository that a finished plan has a stand-in for. Returns false if it has none. */
bool git_worktree_of_plan(const plan *reach, git_repository *found);
