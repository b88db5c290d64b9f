/* What the parts of the reader of P6's XML share. Each returns false with the error set.
 *
 * Records refer to each other by <ObjectId>, and may do so before the other has been read. So
 * links and assignments wait in lists until the end of the file. */
#pragma once

#include "gate/schedule/xml_fields.h"

typedef struct p6xml_project {
    struct p6xml_project *next;
    schedule_project *own; /* NULL for one that the file only mentions, as the far end of a link */
    span name, baseline_key;
    span part_key;     /* of the part of the WBS that stands for the project itself */
    label *top_part;   /* the last of its parts that have none above them */
    size_t top_parts;  /* how many those are */
    size_t first_task; /* its tasks follow each other */
    hash_map by_code;  /* the records of its activities, if it is a baseline */
} p6xml_project;

typedef struct {
    export_builder out;
    arena *pool;
    reading *result;
    fault *error;
    p6xml_project *projects; /* the last in the file comes first */
    p6xml_project *open;     /* the one whose elements are being read, or NULL */
    hash_map projects_by_key, calendars, tasks;
    hash_map outside_tasks; /* the names of activities that the file only mentions */
    buffer links, costs;
} p6xml_reader;

static inline bool p6xml_out_of_memory(const p6xml_reader *in)
{
    return fault_out_of_memory(in->error);
}

/* P6's word for something, and its value in one of the model's enums. A list ends with {0}. */
typedef struct {
    const char *word;
    int meaning;
} p6xml_word;

/* Each reads the child of `record` that has this name. One that is absent or empty leaves the
 * result as it was, except that p6xml_text() gives empty text. p6xml_hours() gives seconds. */
bool p6xml_choice(p6xml_reader *in, const xml_element *record, const char *name,
                  const p6xml_word *words, int *meaning);
bool p6xml_hours(p6xml_reader *in, const xml_element *record, const char *name, int64_t *seconds);
bool p6xml_date(p6xml_reader *in, const xml_element *record, const char *name, schedule_date *date);
bool p6xml_text(p6xml_reader *in, const xml_element *record, const char *name, span *text);

/* The same for the element itself, which may be NULL. */
bool p6xml_field_hours(p6xml_reader *in, const xml_element *field, int64_t *seconds);

/* A number in parts of which `unit` make one, or SCHEDULE_BLANK if it cannot be read. */
int64_t p6xml_amount(const xml_element *record, const char *name, int64_t unit);

/* Each takes in one record. */
bool p6xml_calendar_read(p6xml_reader *in, const xml_element *record);
bool p6xml_activity_read(p6xml_reader *in, const xml_element *record);
bool p6xml_link_read(p6xml_reader *in, const xml_element *record);
bool p6xml_options_read(p6xml_reader *in, const xml_element *record);

/* Takes in an element that says which activities are critical, and passes over all others. */
bool p6xml_criticality_read(p6xml_reader *in, const xml_element *field);

/* Takes in any record that labels tasks, and passes over all others. */
bool p6xml_label_read(p6xml_reader *in, const xml_element *record);

/* Returns the calendar with this key, or NULL with the error set. One that the file does not hold
 * has no hours. */
schedule_calendar *p6xml_calendar_use(p6xml_reader *in, span key, uint32_t line);

/* These are called once the whole file is read, in this order. */
bool p6xml_links_settle(p6xml_reader *in);
bool p6xml_labels_settle(p6xml_reader *in);
bool p6xml_calendars_settle(p6xml_reader *in);
bool p6xml_activities_settle(p6xml_reader *in);
