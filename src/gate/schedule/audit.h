/* What the parts of the schedule auditor share. */
#pragma once

#include "base/date.h"
#include "gate/schedule/calendar.h"
#include "model/auditor.h"
#include "model/id.h"

extern const auditor_spec schedule_auditor;

typedef struct {
    const value *written; /* NULL if absent or null */
    moment when;
} task_date;

task_date task_date_under(const value *node, span key);

/* Gives finding 900 for a date that is there but is none. */
void task_date_audit(audit *context, audit_place place, const char *key, task_date date);

typedef struct {
    bool is_named;    /* otherwise there is no calendar to speak of */
    bool is_readable; /* otherwise only the clock can measure */
    int64_t day_seconds;
    calendar hours;
} plan_calendar;

typedef enum { LAG_ON_PREDECESSOR, LAG_ON_SUCCESSOR, LAG_ON_PROJECT, LAG_ON_CLOCK } lag_basis;

typedef struct {
    task_date data_date;
    const plan_calendar *calendar;
    lag_basis lags;
} plan_project;

/* What the root says about how to measure links. */
typedef struct {
    bool is_p6, is_ms_project;
    id_index calendars, projects;
    plan_project whole;
} plan_setting;

/* Gives finding 900 for what is malformed. Returns false when memory runs out. */
bool plan_setting_read(plan_setting *setting, const value *root, audit *context);

const plan_project *plan_project_of(const plan_setting *setting, const value *node);
const plan_calendar *plan_calendar_of(const plan_setting *setting, const value *node);

/* A number of `unit`s in whole seconds. Returns false for anything else, or beyond all time. */
bool seconds_of(const value *number, int64_t unit, int64_t *seconds);

enum { REMEMBERED_LINKS = 3 };

typedef struct task {
    const value *id;
    const value *links;
    task_date start, end;
    const struct task *namesake; /* the last one before it with this id as another type */

    /* The earlier tasks that its first links name. Looking them up while indexing finds them still
     * in the cache, which is several times quicker in a large schedule. */
    const struct task *earlier[REMEMBERED_LINKS];
} task;

typedef enum {
    UNJUDGED_SKIPPED,
    UNJUDGED_EXTERNAL,
    UNJUDGED_UNDATED,
    UNJUDGED_LEAD,
    UNJUDGED_ON_CLOCK,
    UNJUDGED_STARTED,
    UNJUDGED_FUTURE_ACTUAL,
    UNJUDGED_NO_DATA_DATE,
    UNJUDGED_CAUSES,
} unjudged_cause;

/* Judges the links that are given as objects. Set the first five members. Nothing else is read
 * until such a link is met, so a schedule of plain ids is judged as it always was. */
typedef struct {
    audit *context;
    const value *root, *list;
    const task *tasks; /* one for each item of `list` */
    bool allows_excuses;

    bool is_out_of_memory;
    plan_setting setting;
    struct task_facts *facts;
    size_t unjudged[UNJUDGED_CAUSES];
    const value *first_unjudged;
} link_audit;

/* `node` is a link with an id, and `needed` the task that it names, or NULL if it is external. */
void link_audit_judge(link_audit *links, audit_place place, const task *own, const value *node,
                      const task *needed);

/* Gives the count of links that were not judged. Returns false if memory ran out. */
bool link_audit_finish(link_audit *links);
