/* What the readers of an XER file's tables share. Each returns false with the error set. */
#pragma once

#include "base/hash_map.h"
#include "gate/schedule/export.h"
#include "gate/schedule/xer_records.h"

typedef struct {
    xer_file records;
    export_builder out;
    reading *result;                     /* NULL once the tree is made, and notes come too late */
    hash_map calendars, projects, tasks; /* by their keys; of a task, its record */
    struct calendar_source *sources;
    bool has_currency;
    bool has_name_like_key; /* an id could be taken for the key of an absent predecessor */
    size_t links_out;       /* to successors that the file does not hold */
} xer_reader;

static inline bool xer_out_of_memory(xer_reader *in)
{
    return fault_out_of_memory(in->records.error);
}

/* Files `record` under the row's first field, and refuses a repeated key. A NULL `record` means
 * that memory ran out. */
bool xer_add_to_index(xer_reader *in, hash_map *index, const xer_row *row, const void *record);

bool xer_read_calendars(xer_reader *in);

/* Finds the calendar that a field names, and marks it as used. One that the file does not hold has
 * no hours. */
bool xer_find_calendar(xer_reader *in, const xer_row *row, size_t column,
                       schedule_calendar **found);

/* Reads the hours of the calendars that were found. The others are passed over, since an export
 * also carries every resource's calendar. */
bool xer_finish_calendars(xer_reader *in);

/* The calendar of a resource, with its hours. Returns NULL with the error set. */
const schedule_calendar *xer_use_calendar(xer_reader *in, span key, uint32_t line);

/* The project that a row of SCHEDOPTIONS is for, or NULL. */
schedule_project *xer_project_of_options(const xer_reader *in, span key);

/* Reads the activities and their links. */
bool xer_read_tasks(xer_reader *in);

static inline task_record *xer_find_task(const xer_reader *in, span key)
{
    return (task_record *)hash_map_get(&in->tasks, key);
}

bool xer_read_labels(xer_reader *in);

/* The model's read_scheduling(). It reads no text, so it needs no decoder. */
bool xer_read_scheduling(void *reader, fault *error);
