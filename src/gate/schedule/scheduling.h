/* What an export says that only the engine needs: how its program was told to schedule, and the
 * figures that the program stored. None of it is in the tree. */
#pragma once

#include "gate/schedule/dates.h"

/* What P6 does with the links into work that began before its predecessors allowed. */
typedef enum __attribute__((packed)) {
    PROGRESS_RETAINS_LOGIC,
    PROGRESS_OVERRIDES_LOGIC,
    PROGRESS_USES_ACTUAL_DATES,
} progress_rule;

/* Between which pair of late and early dates total float is measured. */
typedef enum __attribute__((packed)) { FLOAT_AT_FINISH, FLOAT_AT_START, FLOAT_SMALLEST } float_rule;

static inline int64_t float_by_rule(float_rule rule, int64_t at_start, int64_t at_finish)
{
    bool is_at_start = rule == FLOAT_AT_START || (rule == FLOAT_SMALLEST && at_start < at_finish);
    return is_at_start ? at_start : at_finish;
}

/* How a project is scheduled. A zeroed one has P6's defaults. */
typedef struct {
    schedule_date start, must_finish_by;
    int64_t critical_float; /* the most float that a critical task has */
    progress_rule progress;
    float_rule floats;
    bool open_ends_are_critical;

    /* Only P6 has these. */
    bool lags_from_actual_start; /* for a start-to-start link from work that has begun */
    bool ignores_expected_finish, ignores_other_projects;
    bool critical_is_longest_path;
    bool shares_finish;      /* with the projects that it is linked to, for the backward pass */
    bool unlinks_durations;  /* unstarted work may have more or less left than was planned */
    bool levels_early_dates; /* levelling overwrites them, and not only the remaining dates */

    /* Only MS Project has these. */
    bool honours_constraints, splits_started_tasks;
    bool runs_from_finish;       /* the finish is then in `must_finish_by` */
    bool bridges_inactive_tasks; /* links pass through an inactive task */
} scheduling_options;

/* What one resource has left to do on a task whose dates follow its resources. */
typedef struct resource_work {
    const struct resource_work *next;
    const struct schedule_calendar *calendar;
    int64_t delay, duration;
} resource_work;

/* What bears on the scheduling of one task. */
typedef struct {
    schedule_date expected_end, resume, deadline;
    schedule_dates external; /* the early start and the late finish that other projects allow */
    schedule_dates manual;   /* the dates that were typed for a manual task */
    int64_t levelling_delay;
    const resource_work *work;
    uint32_t outline_level;
    bool delay_is_elapsed;
    bool has_uneven_work; /* it is split, or an assignment is delayed or has a contour */

    /* The program stored these figures, and the engine compares its results with them. The
     * remaining dates are where P6 puts levelled work when it keeps the early and late dates. */
    schedule_dates remaining, remaining_late, late;
    int64_t free_float, actual_duration;
} task_scheduling;
