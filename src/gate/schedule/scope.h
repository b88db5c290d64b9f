/* Which projects of a schedule are judged, and what follows from their tasks. */
#pragma once

#include "gate/schedule/schedule.h"

typedef struct {
    const schedule_project *only; /* NULL if all projects are kept */
    const schedule_project *main; /* NULL if no one project stands for the file */
    bool has_several;             /* of the projects that are kept, with tasks */
} schedule_scope;

/* Also fills in each project's end, each task's successors, and which calendars are used. */
bool schedule_settle(schedule_file *file, read_options options, schedule_scope *scope,
                     fault *error);

static inline bool schedule_keeps(const schedule_scope *scope, const schedule_project *project)
{
    return !scope->only || project == scope->only;
}

/* The actual dates, or else the forecast, or else the planned ones. */
schedule_dates schedule_current_dates(const schedule_task *task);

/* True if a current date is only a planned one. */
bool schedule_is_unscheduled(const schedule_task *task);
