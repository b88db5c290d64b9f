/* Checks that a git commit holds exactly the change that a trace recorded. `replay --commit` uses
 * it. */
#pragma once

#include "base/error.h"

/* The change as the trace recorded it. */
typedef struct {
    span base, tree; /* the ids of the commit that it was made on, and of the result */
    span diff;       /* between the two */
} claimed_change;

/* The answer to whether a commit is that change. */
typedef struct {
    bool is_the_change;
    char id[65];     /* of the commit */
    fault complaint; /* why it is not the change */
} commit_finding;

/* Looks for `revision` in the repository of the current folder, and writes nothing there. Returns
 * false if there is no answer, as when there is no such commit. */
bool commit_check(char *const *environment, const char *revision, claimed_change claimed,
                  commit_finding *found, fault *error);
