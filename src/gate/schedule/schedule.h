/* This folder reads construction schedules and audits their logic. Start with this file, which is
 * the one typed model of a schedule: tasks, the links between them, projects and calendars.
 *
 * Four importers fill the model. The files xer_* and p6xml_* read Primavera P6's exports and
 * mspdi_* MS Project's, all through export.h, and to_tree.h then makes from the model the tree that
 * rules see. from_tree.h goes the other way, for a schedule that was written as JSON, YAML, TOML or
 * a sheet.
 *
 * The rest works on the model, whichever filled it. audit.h is the auditor, which leaves typed
 * links to audit_links.h and link_doubts.h, and misnamed keys to unread_keys.h. baseline.h and
 * tracked.h hold a schedule against its baseline. calendar.h measures working time, and
 * working_day_functions.h offers that to expressions.
 *
 * Lengths of time count seconds, and are SCHEDULE_BLANK where they are not given. */
#pragma once

#include "base/error.h"
#include "gate/schedule/calendar.h"
#include "gate/schedule/scheduling.h"
#include "model/value.h"

/* No lag or duration that can be judged is longer than the years 1 to 9999. */
#define SCHEDULE_LONGEST ((int64_t)LAST_DAY * SECONDS_PER_DAY)

enum { SECONDS_PER_HOUR = 3600 };

/* The enums are packed into one byte each, since a large schedule has millions of them. */
typedef enum __attribute__((packed)) {
    PROGRAM_NONE,
    PROGRAM_P6,
    PROGRAM_MS_PROJECT
} schedule_program;

typedef enum __attribute__((packed)) {
    KIND_TASK,
    KIND_MILESTONE,
    KIND_SUMMARY,
    KIND_LEVEL_OF_EFFORT
} task_kind;

typedef enum __attribute__((packed)) {
    TASK_NOT_STARTED,
    TASK_IN_PROGRESS,
    TASK_COMPLETE
} task_status;

typedef enum __attribute__((packed)) { LINK_FS, LINK_SS, LINK_FF, LINK_SF } link_type;

/* Whose calendar measures a lag. */
typedef enum __attribute__((packed)) {
    LAG_ON_PREDECESSOR,
    LAG_ON_SUCCESSOR,
    LAG_ON_PROJECT,
    LAG_ON_CLOCK
} lag_basis;

typedef enum __attribute__((packed)) {
    CONSTRAINT_NONE,
    CONSTRAINT_START_ON,
    CONSTRAINT_START_ON_OR_AFTER,
    CONSTRAINT_START_ON_OR_BEFORE,
    CONSTRAINT_FINISH_ON,
    CONSTRAINT_FINISH_ON_OR_AFTER,
    CONSTRAINT_FINISH_ON_OR_BEFORE,
    CONSTRAINT_MANDATORY_START,
    CONSTRAINT_MANDATORY_FINISH,
    CONSTRAINT_AS_LATE_AS_POSSIBLE,
    CONSTRAINT_UNKNOWN,
} constraint_kind;

/* A value of the tree that the model cannot take. An importer reports nothing itself, so it leaves
 * these for the auditor, which says "`name` is `found`; it must be `expected`". */
typedef struct schedule_flaw {
    struct schedule_flaw *next;
    const char *name, *expected;
    const value *found;
    const char *list; /* the root's key for the entry that holds it, or NULL if none does */
    size_t index;     /* of that entry */
} schedule_flaw;

typedef struct schedule_calendar {
    struct schedule_calendar *next;
    int64_t day_seconds; /* what a day of duration, float or lag is worth */
    bool is_readable;    /* otherwise `hours` means nothing, and only the clock can measure */
    calendar hours;
    span id, name;

    /* Only an export has these. */
    uint32_t line;
    bool is_used;  /* by a task or a project that is judged, and so listed in the tree */
    bool is_blank; /* it is in the file, but says nothing of any weekday */
} schedule_calendar;

typedef struct schedule_project {
    struct schedule_project *next;
    schedule_date data_date;
    schedule_calendar *calendar; /* may be NULL */
    lag_basis lags;

    /* Only an export has these. */
    span name;
    uint32_t number; /* among all of the file's, from 0 */
    uint32_t line;
    bool is_listed;   /* the tree lists it under `projects` */
    bool is_baseline; /* marked so by P6's XML or the user; judged only if picked */
    const struct schedule_project *baseline; /* its current baseline, if the file has it */
    scheduling_options options;
    size_t task_count;
    schedule_date end;                     /* of its last task */
    const struct schedule_task *last_open; /* the unfinished task or milestone that ends last */
} schedule_project;

typedef enum __attribute__((packed)) {
    LINK_PLAIN,  /* a bare id, which stands for finish to start with no lag */
    LINK_TYPED,  /* it has a type and a lag, as every link of an export has */
    LINK_FLAWED, /* it would be typed, but its type or its lag cannot be taken */
    LINK_WITHOUT_ID,
} link_form;

#define NO_TASK UINT32_MAX

/* A link belongs to its successor. */
typedef struct {
    union {
        int64_t lag;
        const schedule_flaw *flaw; /* if the form is LINK_FLAWED */
    };
    uint32_t predecessor; /* an index into the tasks, or NO_TASK */
    link_form form;
    link_type type;
    bool is_elapsed : 1;  /* its lag runs on the clock */
    bool is_in_days : 1;  /* its lag was written in days, whose length the calendar gave */
    bool is_external : 1; /* it comes from another project, so its predecessor may be missing */
} schedule_link;

enum { CONSTRAINTS_PER_TASK = 2 };

/* What is known of a task beyond its dates and links. It stands apart so that a schedule of plain
 * links, which needs none of it, stays small. */
typedef struct {
    schedule_project *project;
    schedule_calendar *calendar; /* NULL if there is none, but an export's task always has one */
    schedule_dates actual, baseline;
    int64_t duration, remaining, total_float;
    struct task_record *record; /* what only an export says; see export.h */
    schedule_date constraint_dates[CONSTRAINTS_PER_TASK];
    constraint_kind constraint_kinds[CONSTRAINTS_PER_TASK];
    task_status status;
    bool is_unscheduled : 1;       /* its start or its end is only a planned date */
    bool is_elapsed : 1;           /* its duration runs on the clock */
    bool has_unlisted_setting : 1; /* it names a calendar or a project that is not listed */
    bool is_inactive : 1, is_manual : 1, is_resource_dependent : 1, overrides_logic : 1;
} task_details;

typedef struct schedule_task {
    schedule_date start, end; /* the actual date, or else the forecast, or else the planned one */
    schedule_link *links;
    task_details *details; /* NULL until schedule_details_from_tree(), except in an export */
    uint32_t link_count;
    task_kind kind;
    bool is_malformed : 1, has_malformed_id : 1, has_malformed_links : 1;
    bool has_empty_id : 1;    /* it is null or blank, and no link can name it */
    bool shares_id : 1;       /* with another task */
    bool has_actual_keys : 1; /* it has actual_start or actual_end, which bear on plain links too */

    /* Its values in the tree, at which findings point. task_origin() gives the others. `node` is
     * NULL if the task is in a project of an export that was not picked. */
    const value *node, *id;
    const value *link_nodes; /* one for each link */
} schedule_task;

/* A whole schedule. An importer starts from one in which only `pool` and `errata` are set.
 * Everything that is added lives in `pool`. */
typedef struct schedule {
    arena *pool;
    errata_set *errata;       /* where the importer notes the errata that it meets; may be NULL */
    schedule_program program; /* the one that computed the dates */
    schedule_task *tasks;
    size_t task_count;
    schedule_project *first_project, *last_project;
    schedule_calendar *first_calendar, *last_calendar;
    bool lists_calendars;                  /* the tree has a calendar under `calendars` */
    schedule_flaw *first_flaw, *last_flaw; /* of the calendars, the projects and the root */

    /* Only an export has these. All but `part_count` serve schedule_read_scheduling(). */
    size_t part_count; /* of the WBS */
    bool (*read_scheduling)(void *reader, fault *error);
    void *reader;
    const fault *scheduling_fault;
} schedule;

/* Completes an export with what scheduling.h describes. A fault in that part of the file is an
 * error only here, since whoever does not recompute the schedule can do without it. */
bool schedule_read_scheduling(schedule *model, fault *error);

/* Keeps `error`, if it is the first, for schedule_read_scheduling() to report. Returns false only
 * if memory has run out. */
bool schedule_defer_fault(schedule *model, fault *error);

/* Each adds a blank project or calendar at the end of its list, or returns NULL when memory runs
 * out. */
schedule_project *schedule_add_project(schedule *model, uint32_t line);
schedule_calendar *schedule_add_calendar(schedule *model, uint32_t line);

/* schedule_add_flaw() adds to the schedule's own list, and schedule_mark_link() makes `link` a
 * flawed one. Both return false when memory runs out. */
bool schedule_add_flaw(schedule *model, schedule_flaw flaw);
bool schedule_mark_link(schedule *model, schedule_link *link, schedule_flaw flaw);

/* The calendar that measures the lag of a link between two tasks, unless that lag is on the clock.
 * It may be NULL. */
const schedule_calendar *link_calendar(const schedule_task *from, const schedule_task *to);

/* What a message calls a calendar. */
static inline span calendar_label(const schedule_calendar *own)
{
    return own->name.length ? own->name : own->id;
}

static inline bool link_is_on_clock(const schedule_link *link, const schedule_task *to)
{
    return link->is_elapsed || to->details->project->lags == LAG_ON_CLOCK;
}

static inline bool link_is_from_finish(link_type type)
{
    return type == LINK_FS || type == LINK_FF;
}

static inline bool link_is_to_finish(link_type type)
{
    return type == LINK_FF || type == LINK_SF;
}

/* The task that `link` comes from, or NULL unless that is among those that are judged. */
static inline const schedule_task *link_predecessor(const schedule *model,
                                                    const schedule_link *link)
{
    const schedule_task *task =
        link->predecessor == NO_TASK ? NULL : &model->tasks[link->predecessor];
    return task && task->node ? task : NULL;
}

/* Whether a task is of a kind that takes its dates and progress from other tasks. */
static inline bool task_spans_others(const schedule_task *task)
{
    return task->kind == KIND_SUMMARY || task->kind == KIND_LEVEL_OF_EFFORT;
}

/* A task's actual dates where it has them, and otherwise its start and end. */
schedule_dates task_latest_known_dates(const schedule_task *task);

/* The status that the actual dates imply. */
task_status task_status_by_dates(const task_details *details);

/* The seconds that a day of a task's duration or float is worth. */
int64_t task_day_seconds(const task_details *details);

/* Tells a task which item of the tree's list it is. Returns the `depends_on` of that, or NULL. */
static inline const value *task_attach(schedule_task *task, const value *node)
{
    const value *depends_on = value_get(node, SPAN("depends_on"));
    task->node = node;
    task->id = value_get(node, SPAN("id"));
    task->link_nodes = value_is(depends_on, VALUE_LIST) ? depends_on->children : NULL;
    return depends_on;
}

/* The value in the tree that a field stands for, or NULL. Only a finding needs it, so it is found
 * from the task's node, which is far smaller than a pointer for each field. */
static inline const value *task_origin(const schedule_task *task, const char *key)
{
    return value_get(task->node, span_of(key));
}

/* The entry of the task's `depends_on` that a link stands for. */
static inline const value *link_origin(const schedule_task *task, const schedule_link *link)
{
    return &task->link_nodes[link - task->links];
}
