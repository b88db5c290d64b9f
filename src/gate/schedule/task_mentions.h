/* Tells whether a value that is not read as a link speaks of one of the schedule's tasks. */
#pragma once

#include "gate/schedule/task_index.h"

typedef struct {
    const task_index *ids;
    const value *tasks; /* the tree's list */
    arena *pool;
    hash_map names; /* of the tasks; filled when first needed, which is seldom */
    bool has_names, is_out_of_memory;
} task_mentions;

/* A task is mentioned by its id or its name: as the whole value, in a list with commas, before a
 * type or a lag as in "A (FS)" and "A+2d", or as a key of an object. */
bool mentions_task(task_mentions *known, const value *node);
