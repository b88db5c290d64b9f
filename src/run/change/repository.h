/* The user's repository. vetbox reads it, and at the end adds objects and moves one branch. */
#pragma once

#include "base/system/git.h"
#include "box/zones/sandbox.h"

typedef struct {
    git_setting git;
    const char *top;           /* of the work tree that holds the project */
    const char *common_folder; /* which all its work trees share, with the objects */
    const char *object_format;
    const char *branch, *ref; /* the same, as people and as plumbing name it */
    const char *tip;          /* of that branch; NULL if there is none yet */
    const char *base, *base_tree;
    bool continues_branch; /* the base is the branch's tip, and not HEAD */
    buffer refs;           /* a line for each, with its id and its name */
} repository;

/* Finds the repository and chooses the base. It refuses a branch on which no commit could land.
 * Whatever this returns, the caller ends with repository_free(). */
bool repository_open(repository *self, const sandbox *zones, const char *branch, arena *pool,
                     fault *error);

/* Fails if the branch is checked out. Moving it would then change what the user's index means. */
bool repository_check_branch_is_idle(const repository *self, fault *error);

/* What the work tree holds besides its commit. */
typedef struct {
    name_list ignored; /* files and whole folders, from the top */
    bool has_uncommitted_work;
} work_tree_survey;

/* Fills `found` from `git status`. vetbox's own folders count neither as ignored nor as work. */
bool repository_survey(const repository *self, const sandbox *zones, arena *pool,
                       work_tree_survey *found, fault *error);

/* Adds the user's ignore rules that stand in no commit. */
bool repository_add_excludes(const repository *self, const sandbox *zones, arena *pool, buffer *out,
                             fault *error);

void repository_free(repository *self);
