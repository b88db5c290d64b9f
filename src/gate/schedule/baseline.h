/* Baseline dates for an export, from another schedule. An XER file holds none of its own. */
#pragma once

#include "gate/schedule/task_index.h"
#include "model/reading.h"

/* Gives each task of `document`, which must be an export, the start and end of the task with its id
 * in `baseline`, in place of any baseline that it had. Both its model and its tree get them. The
 * new tree lives in `pool` and points into the old one and into `baseline`. */
bool schedule_take_baseline(reading *document, const value *baseline, arena *pool, fault *error);

bool baseline_check_is_schedule(const value *root, fault *error);

/* Imports a baseline as schedule_from_tree() does. A baseline has no auditor, so a bad id or date
 * is an error here. */
bool baseline_import(schedule *agreed, const value *list, task_index *index, buffer *work,
                     fault *error);

/* Sets the error that the document and its baseline have no task in common, with advice. Returns
 * false. */
bool baseline_refuse_strangers(const value *document, const value *baseline, fault *error);
