/* The model of an export as its tree presents it, which is what the auditor judges.
 *
 * A file joins its records by keys that users never see, and so does its model. The tree, which
 * rules judge and `vetbox convert` prints, joins them by ids. Where two tasks, calendars or
 * projects have one id the two differ, and an export must be judged as its tree would be. */
#pragma once

#include "gate/schedule/schedule.h"

/* Makes `view` a copy of `exported` that follows the ids of `root`, its tree, and has as flaws what
 * from_tree.h would refuse there. The copy lives in `pool`, and shares whatever it does not change.
 * Returns false when memory runs out. */
bool export_view(schedule *view, const schedule *exported, const value *root, arena *pool);
