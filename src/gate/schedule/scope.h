/* Which projects of an export are judged, and what follows from their tasks. */
#pragma once

#include "gate/schedule/schedule.h"
#include "model/reading.h"

typedef struct {
    const schedule_project *only; /* the one that was picked; NULL if all but baselines are kept */
    const schedule_project *main; /* NULL if no one project stands for the file */
    bool has_several;             /* more than one project that is kept has tasks */
} schedule_scope;

/* Works out the scope from the options. It also fills in each project's end and each task's count
 * of successors, and marks the links that are external, the calendars that are used and the
 * projects that are listed. */
bool schedule_settle(schedule *model, read_options options, schedule_scope *scope, fault *error);

static inline bool schedule_keeps(const schedule_scope *scope, const schedule_project *project)
{
    return scope->only ? project == scope->only : !project->is_baseline;
}
