/* What the readers of P6's and MS Project's exports share: they add tasks and links to a model in
 * the order of the file, and export_finish() does the rest, so that they cannot drift apart. */
#pragma once

#include "gate/schedule/labels.h"
#include "gate/schedule/schedule.h"
#include "model/reading.h"

/* What an export says of a link beyond the model. */
typedef struct {
    span key; /* what the file calls the predecessor */
    uint32_t line;
    /* If its lag is a share of the predecessor's duration, that in hundredths of a per cent. */
    int32_t percent;
} link_record;

/* Costs, percentages and rates are kept as whole numbers. These are what stand for one unit of a
 * currency, for one per cent, and for one resource at full time. */
enum { COST_UNIT = 10000, PERCENT_UNIT = 100, RATE_UNIT = 1000000000 };

/* What an export says of a task beyond the model. A task that came from a tree has no record. */
typedef struct task_record {
    span code, name;
    schedule_dates forecast;                        /* the early dates that the program stored */
    const link_record *links;                       /* one for each link of the task */
    span unknown_constraints[CONSTRAINTS_PER_TASK]; /* the file's own codes for them */
    uint32_t index;                                 /* of the task */
    uint32_t line, successors, resource_count;
    label *part;                  /* of the WBS; may be NULL */
    label_use *codes, *resources; /* the last in the file comes first */
    int64_t cost, baseline_duration;
    task_scheduling *scheduling; /* see schedule_read_scheduling() */
    int16_t percent_complete;    /* negative if it is not known */
    bool is_percent_physical;    /* someone stated it, so it does not follow from durations */
    bool is_finish_milestone, has_unreadable_cost;
    bool is_stand_in; /* it is MS Project's copy of a task in another project */
} task_record;

/* A link until the file has been read, when those of each task are brought together. */
typedef struct {
    schedule_link own;
    link_record record;
    uint32_t successor;
    bool is_percentage; /* its lag is in hundredths of a per cent, until its reader settles that */
} export_link;

typedef struct {
    schedule *model;
    buffer tasks, links;
    label_book labels;
    size_t calendar_days; /* toward LIMIT_CALENDAR_DAYS */
} export_builder;

/* Returns false when memory runs out. Whatever happens, end with export_free(). */
bool export_start(export_builder *out, schedule_program program, arena *pool, errata_set *met);
void export_free(export_builder *out);

/* Each adds a blank task or link, or returns NULL when memory runs out. Adding another may move the
 * earlier ones, but a task's details and record stay where they are. */
schedule_task *export_add_task(export_builder *out, schedule_project *project, uint32_t line);
export_link *export_add_link(export_builder *out, const task_record *successor, uint32_t line);

static inline schedule_task *export_task_of(const export_builder *out, const task_record *record)
{
    return &((schedule_task *)out->tasks.bytes)[record->index];
}

static inline size_t export_link_count(const export_builder *out)
{
    return out->links.length / sizeof(export_link);
}

static inline export_link *export_link_at(const export_builder *out, size_t index)
{
    return &((export_link *)out->links.bytes)[index];
}

/* Sets the start and the end of a task whose actual and forecast dates have been read. */
void export_date_task(schedule_task *task, schedule_dates planned);

/* The same for an activity of P6, whose kind has been read too. It completes a milestone's dates.
 */
void export_date_activity(schedule_task *task, schedule_dates planned);

/* The working time between two of a task's dates, or SCHEDULE_BLANK unless both are given. Its
 * calendar must be readable. */
int64_t export_float_between(const task_details *task, schedule_date early, schedule_date late);

/* Sets the percentage to `done` out of `whole`, if both are given, unless the status settles it. */
void export_set_percent(const task_details *task, int64_t done, int64_t whole);

/* Adds to a task's cost. A blank `cost` adds nothing. COST_UNREADABLE leaves the task with no cost,
 * since the sum of the others would pass for the whole. */
void export_add_cost(task_record *record, int64_t cost);

/* Gives the record a blank `scheduling`, and returns that, or NULL when memory runs out. */
task_scheduling *export_add_scheduling(task_record *record, arena *pool);

/* Adds `work`, with the duration that `units` seconds of work take at `rate`. Adds nothing if
 * either is not given or nothing is left to do. Returns false when memory runs out. */
bool export_add_work(task_scheduling *task, resource_work work, int64_t units, int64_t rate,
                     arena *pool);

/* Gives a calendar of P6 that does not say how long a day is the length of its usual one. */
void export_settle_day(schedule_calendar *own);

/* Tells the user of links to successors that the file does not hold, if there are any. Returns
 * false when memory runs out. */
bool export_note_links_out(const export_builder *out, reading *result, size_t count);

/* Counts days of exceptions toward LIMIT_CALENDAR_DAYS, and fails past that. */
bool export_count_days(export_builder *out, size_t days, uint32_t line, fault *error);

/* Completes the model, and gives it and its tree to `result`. A note's offset is 0, the whole
 * file. */
bool export_finish(export_builder *out, read_options options, reading *result, fault *error);

/* Leaves the rest of the reading for schedule_read_scheduling(), which will call `read` with a copy
 * of the `size` bytes of `reader`. */
bool export_read_later(const export_builder *out, bool (*read)(void *reader, fault *error),
                       const void *reader, size_t size, fault *error);
