/* This folder makes a gated change out of an agent's work. Start with this header, which has the
 * copies and the gits that all steps share.
 *
 *     repository.h                       the user's repository, and the base in it
 *     store.h, checkout.h, tracked.h     where the copies lie, and the files that they hold
 *     views.h, boxed_git.h, ignored.h    what a box sees in the repository's place
 *     scan.h, gather.h                   making the change out of the agent's copy
 *     trial.h, scripts.h, results.h      what the verifying commands showed
 *     landing.h                          the commit
 *
 * Three gits take part, and vetbox runs only the first two. The user's is read, and gets the
 * commit. A private one, with settings that vetbox wrote, borrows the user's objects and holds the
 * change until it has passed. The third is in the box, for the agent, and is thrown away unread. */
#pragma once

#include "run/change/checkout.h"
#include "run/change/repository.h"
#include "run/change/store.h"

/* Python leaves one in every package, so these are neither shown nor gathered. */
#define BYTECODE_FOLDER "__pycache__"

/* Starts zeroed, must not move, and ends with workspace_close(). */
typedef struct {
    arena pool;
    const plan *reach; /* the agent's, as if it worked in the user's files */
    repository users;
    const char *territory; /* from the top of the work tree; empty if it is the top */
    tracked_files base;
    work_tree_survey survey;
    change_store store;

    /* These are set by workspace_fill(). */
    git_setting git;      /* the private one, with the base in its index */
    buffer excludes;      /* the ignore rules that stand in no commit */
    checkout copy, clean; /* the agent's territory, and all that a box is shown */
} workspace;

/* Chooses the base, and refuses a repository that cannot be copied faithfully. This step writes
 * nothing to disk. */
bool workspace_open(workspace *self, const plan *reach, fault *error);

/* Takes the store, makes the private git, and brings the agent's copy to the base. */
bool workspace_fill(workspace *self, fault *error);

/* Writes a git folder whose branch is at `commit`, and which borrows the objects in `objects`. */
bool workspace_write_git_folder(const workspace *self, const char *folder, const char *commit,
                                const char *objects, fault *error);

/* Sets `git` to the private one, with an index of that name that starts as the base's. */
bool workspace_fork_index(workspace *self, const char *name, git_setting *git, fault *error);

/* The path of `name` in the store's folder for this run, kept in the pool. NULL when memory runs
 * out. */
const char *workspace_path(workspace *self, const char *name);

void workspace_close(workspace *self);
