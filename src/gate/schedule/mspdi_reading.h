/* What the parts of the reader of MS Project's XML share. */
#pragma once

#include "gate/schedule/mspdi_calendar.h"

enum { SECONDS_PER_TENTH_OF_MINUTE = 6, MSPDI_ELAPSED_DAYS = 8 };

typedef struct mspdi_assignment {
    struct mspdi_assignment *next;
    span task_uid;
    label *resource; /* NULL where nobody works on the task */
    int64_t units, rate;
    bool is_uneven;
} mspdi_assignment;

typedef struct {
    export_builder out;
    arena *pool;
    schedule_project *project;
    mspdi_calendars calendars;
    hash_map tasks; /* their records, by UID */
    mspdi_assignment *assignments, **end_of_assignments;
    struct task_source *sources;
    span title, calendar_uid;
    int64_t minutes_per_day, critical_days;
    schedule_date finish;
    fault *error;
} mspdi_reader;

/* Takes in one <Task>, with its links. All these functions return false with the error set. */
bool mspdi_task_read(mspdi_reader *in, const xml_element *record);

/* Once the whole file is read, gives each task its calendar and each link its predecessor. */
bool mspdi_tasks_settle(mspdi_reader *in);

/* Whether a duration with this <DurationFormat> runs on the clock. */
bool mspdi_unit_is_elapsed(int64_t format);

/* These are in mspdi_labels.c. The first takes in the definition of a custom field, and the last is
 * called once the whole file has been read. */
bool mspdi_field_read(mspdi_reader *in, const xml_element *record);
bool mspdi_resource_read(mspdi_reader *in, const xml_element *record);
bool mspdi_assignment_read(mspdi_reader *in, const xml_element *record);
bool mspdi_labels_read(mspdi_reader *in, const xml_element *record, const task_details *task);
bool mspdi_assignments_settle(mspdi_reader *in);

/* These are in mspdi_scheduling.c, and read what only the engine needs: from a child of the root,
 * and from a task. The last is the model's read_scheduling(), which works out the calendars of
 * resources. */
bool mspdi_option_read(mspdi_reader *in, const xml_element *field);
bool mspdi_task_scheduling_read(mspdi_reader *in, const xml_element *record,
                                const task_details *task);
bool mspdi_read_scheduling(void *reader, fault *error);
