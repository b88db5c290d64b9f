/* Makes the model of an export mean what its tree says.
 *
 * A file joins its records by keys that users never see, while the tree, which rules judge and
 * `vetbox convert` prints, joins them by ids. Where two tasks, calendars or projects have one id,
 * the two would differ, and an export would be judged otherwise than the JSON made from it. */
#pragma once

#include "gate/schedule/schedule.h"

/* Follows the ids of `root`, the tree that was made from `model`, and marks as flaws what
 * from_tree.h would refuse in it. Returns false when memory runs out. */
bool export_follow_ids(schedule *model, const value *root);
