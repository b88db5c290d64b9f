/* Imports a schedule from a plain tree, which docs/reference/schedules.md describes. Any tree will
 * do: what has the wrong type is marked in the model, for the auditor to report. The model points
 * into the tree. Both functions return false when memory runs out, and the caller must check `work`
 * too. */
#pragma once

#include "gate/schedule/task_index.h"

/* Imports the tasks of `list`, with their dates and the tasks that their links name, into an empty
 * model. `index` is left holding them. */
bool schedule_from_tree(schedule *model, const value *list, task_index *index, buffer *work);

/* Imports the rest: calendars, projects, each task's details, and the type and lag of each typed
 * link that has a predecessor. This is a step of its own because plain links need none of it. */
bool schedule_details_from_tree(schedule *model, const value *root, buffer *work);
