/* What the parts of the reader of MS Project's XML share. */
#pragma once

#include "gate/schedule/mspdi_calendar.h"

typedef struct {
    export_builder out;
    arena *pool;
    schedule_project *project;
    mspdi_calendars calendars;
    hash_map tasks;       /* their records, by UID */
    hash_map assignments; /* how many each task's UID has */
    struct task_source *sources;
    span title, calendar_uid;
    int64_t minutes_per_day;
    bool honours_constraints;
    fault *error;
} mspdi_reader;

/* Takes in one <Task>, with its links. Both functions return false with the error set. */
bool mspdi_task_read(mspdi_reader *in, const xml_element *record);

/* Once the whole file is read, gives each task its calendar and each link its predecessor. */
bool mspdi_tasks_settle(mspdi_reader *in);
