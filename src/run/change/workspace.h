/* This folder makes a gated change out of an agent's work. Start here.
 *
 *     repository ──▶ workspace ──▶ views, for the boxes ──▶ gather ──▶ results ──▶ landing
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
    const char *territory; /* from the top; empty if it is the top */
    tracked_files base;
    work_tree_survey survey;
    change_store store;

    /* These are set by workspace_fill(). */
    git_setting git; /* the private one, with the base in its index */
    buffer excludes;
    checkout copy, clean;
} workspace;

/* Chooses the base, and refuses a repository that cannot be copied faithfully. It writes nothing.
 */
bool workspace_open(workspace *self, const plan *reach, fault *error);

/* Takes the store, makes the private git, and brings the agent's copy to the base. */
bool workspace_fill(workspace *self, fault *error);

/* Writes a git folder whose branch is at `commit`, and which borrows the objects in `objects`. */
bool workspace_write_git_folder(const workspace *self, const char *folder, const char *commit,
                                const char *objects, fault *error);

/* Sets `git` to the private one, with an index of that name that starts as the base's. */
bool workspace_fork_index(workspace *self, const char *name, git_setting *git, fault *error);

/* The lasting path of `name` in the store's folder for this run. NULL when memory runs out. */
const char *workspace_path(workspace *self, const char *name);

void workspace_close(workspace *self);
