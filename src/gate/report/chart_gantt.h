/* A Gantt chart of some of a timeline's tasks, on an axis that fits them. */
#pragma once

#include "gate/report/charts.h"
#include "gate/report/timeline.h"

typedef struct {
    const timeline_task **each;
    size_t count;
} task_choice;

/* Sorts the tasks by project and start, and draws them with a legend. */
void gantt_add(buffer *out, const chart_source *source, const timeline *all, task_choice chosen);
