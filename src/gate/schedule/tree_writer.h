/* What the two parts of to_tree.h share: to_tree.c writes the root, and to_tree_task.c a task. */
#pragma once

#include "formats/builder.h"
#include "gate/schedule/scope.h"
#include "gate/schedule/tree_figures.h"

/* A record of the file. A value's offset is the index of its record. */
typedef struct {
    uint32_t line;
    span id;
    const span *name; /* NULL unless users know the record by it */
} record_place;

typedef struct {
    const schedule *model;
    const schedule_scope *scope;
    tree_builder out;
    record_place *places; /* with room for every record */
    size_t place_count;
} tree_writer;

/* The values that are made from here on come from this record. */
static inline void enter_record(tree_writer *w, record_place place)
{
    w->out.offset = w->place_count++;
    w->places[w->out.offset] = place;
}

value task_value(tree_writer *w, const schedule_task *task);
