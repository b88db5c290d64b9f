/* Baseline dates for an export, from another schedule. An XER file holds none of its own. */
#pragma once

#include "model/reading.h"

/* Gives each task of `plan` the start and end of the task with its id in `baseline`, in place of
 * any baseline that it had. The result lives in `pool` and points into both trees. */
bool schedule_take_baseline(reading *plan, const value *baseline, arena *pool, fault *error);
