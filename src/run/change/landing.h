/* Putting a change that has passed on its branch. The trace must be in place between the two steps,
 * so that whenever vetbox is killed, no commit is left without its trace. */
#pragma once

#include "run/change/gather.h"

/* Gives the user's repository the change's objects. Nothing refers to them yet. */
bool landing_prepare(workspace *space, const gathered_change *change, fault *error);

/* Makes the commit and moves the branch, unless someone else has moved that since the start. */
bool landing_commit(workspace *space, const gathered_change *change, const char *trace_hash,
                    const char **commit, fault *error);
