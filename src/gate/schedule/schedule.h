/* A schedule as P6 and MS Project both have it. Their readers fill this in, and one function turns
 * it into the tree, so that the two cannot drift apart. */
#pragma once

#include "gate/schedule/calendar.h"
#include "model/reading.h"

/* Dates count seconds from the start of day 0, and lengths of time count seconds. */
#define SCHEDULE_BLANK INT64_MIN

typedef struct schedule_calendar {
    struct schedule_calendar *next;
    span id, name;
    uint32_t line;
    int64_t day_seconds; /* what a day of duration or float is worth */
    bool is_readable, is_used;
    calendar hours;
} schedule_calendar;

typedef struct schedule_project {
    struct schedule_project *next;
    span name;
    uint32_t line;
    int64_t data_date;
    int64_t end;                           /* of its last task */
    const struct schedule_task *last_open; /* the unfinished task or milestone that ends last */
    schedule_calendar *calendar;
    const char *lag_calendar;
    size_t task_count;
} schedule_project;

typedef struct schedule_link {
    struct schedule_link *next;
    struct schedule_task *predecessor; /* NULL if the file does not hold it */
    span key;                          /* what the file calls the predecessor */
    const char *type;
    int64_t lag;
    uint32_t line;
    bool is_elapsed, is_external;
} schedule_link;

typedef struct {
    span kind; /* empty if there is no constraint */
    int64_t date;
} schedule_constraint;

typedef struct {
    int64_t start, end;
} schedule_dates;

typedef struct schedule_task {
    struct schedule_task *next;
    span id, name;
    const char *type, *status;
    schedule_project *project;
    schedule_calendar *calendar;
    schedule_dates actual, forecast, planned, baseline;
    int64_t duration, remaining, total_float;
    schedule_constraint constraints[2];
    schedule_link *first_link, *last_link;
    uint32_t line, predecessors, successors, resources;
    bool is_elapsed; /* its duration runs on the clock */
    bool is_inactive, is_manual, is_resource_dependent, overrides_logic;
} schedule_task;

/* Set `source` and `pool`. Everything that is added lives in the pool. */
typedef struct {
    const char *source;
    bool ids_are_hidden; /* its program shows users the tasks' names instead */
    arena *pool;
    schedule_project *first_project, *last_project;
    schedule_calendar *first_calendar, *last_calendar;
    schedule_task *first_task, *last_task;
    size_t calendar_days; /* toward LIMIT_CALENDAR_DAYS */
} schedule_file;

/* Each adds one whose dates and lengths are blank, or returns NULL when memory runs out. */
schedule_project *schedule_add_project(schedule_file *file, uint32_t line);
schedule_calendar *schedule_add_calendar(schedule_file *file, uint32_t line);
schedule_task *schedule_add_task(schedule_file *file, schedule_project *project, uint32_t line);
schedule_link *schedule_add_link(schedule_file *file, schedule_task *successor, uint32_t line);

/* Counts exceptions toward the limit. */
bool schedule_count_days(schedule_file *file, size_t days, uint32_t line, fault *error);

/* 2027-3-1, with or without a time such as 8:00 or T08:00:00. Empty text is blank. */
bool schedule_parse_date(span text, int64_t *date);

/* A number with a sign and a fraction after `mark`, times `unit`. Empty text is blank. */
bool schedule_parse_amount(span text, char mark, int64_t unit, int64_t *amount);

/* A note's offset is 0, the whole file. */
bool schedule_to_tree(schedule_file *file, read_options options, reading *result, fault *error);
