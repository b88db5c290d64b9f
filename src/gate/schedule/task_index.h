/* Finds a schedule's tasks by the ids that they have in the tree. */
#pragma once

#include "gate/schedule/schedule.h"
#include "model/id.h"

typedef struct {
    id_index last;      /* where ids repeat, the last task with each counts */
    id_index namesakes; /* the last task before that one whose id is of another type */
    const schedule_task *first_repeat; /* NULL while every id is that of one task */
} task_index;

/* Both return false when memory runs out. That may also fail `work`, which the caller must check.
 * Adding a task marks it if its id is empty, or is that of an earlier one. */
bool task_index_init(task_index *index, arena *pool, buffer *work, size_t task_count);
bool task_index_add(task_index *index, schedule_task *task);

/* Returns the task with `id`, which may be any value, or NULL. */
const schedule_task *task_index_find(const task_index *index, const value *id);

/* Once all tasks are in, points each link at the task that its id names. A link that already has a
 * predecessor is looked up again only if it is external, or if ids repeat. */
void task_index_resolve_links(const task_index *index, schedule *model);
