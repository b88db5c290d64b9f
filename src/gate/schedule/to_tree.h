/* Makes the tree of an export, which docs/reference/schedules.md describes, from its model. */
#pragma once

#include "gate/schedule/scope.h"

/* Sets the root of `result` and the places of its values, and attaches each task that is kept to
 * its node. */
bool schedule_to_tree(schedule *model, const schedule_scope *scope, reading *result, fault *error);
