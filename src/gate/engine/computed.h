/* A schedule as the engine recomputed it, and for each task whether the figures that its program
 * stored agree. Callers outside this folder begin with schedule_compute(). */
#pragma once

#include "gate/engine/pass.h"

/* The figures of a task that are compared. Those before FIGURE_TOTAL_FLOAT are dates. */
typedef enum {
    FIGURE_EARLY_START,
    FIGURE_EARLY_END,
    FIGURE_LATE_START,
    FIGURE_LATE_END,
    FIGURE_TOTAL_FLOAT,
    FIGURE_FREE_FLOAT,
    FIGURE_DURATION,
    FIGURE_COUNT,
} figure_kind;

/* A set of figures, with one bit for each figure_kind. */
typedef uint8_t figure_set;

static inline bool figures_have(figure_set set, figure_kind kind)
{
    return (set >> kind) & 1;
}

/* How a task's stored figures stand to the recomputed ones, in the order in which reports list
 * them. The first two are for first causes, whose figures differ even if all their neighbours'
 * stored dates are believed. The next two only pass on a difference from elsewhere. */
typedef enum __attribute__((packed)) {
    STANDING_WRONG,
    STANDING_UNASSESSED,
    STANDING_FOLLOWS_WRONG,
    STANDING_FOLLOWS_UNASSESSED,
    STANDING_AGREES,
} task_standing;

typedef enum __attribute__((packed)) {
    CAUSE_NONE,

    /* With these causes the stored figures are wrong. */
    CAUSE_PROGRESS, /* the status contradicts the actual dates */
    CAUSE_DATA_DATE,
    CAUSE_CALENDAR,
    CAUSE_DURATION,
    CAUSE_LOGIC,
    CAUSE_LATE_DATES,
    CAUSE_FLOAT,
    CAUSE_ELSEWHERE, /* the first cause is in a linked project that is not judged */

    /* With these causes the stored figures cannot be assessed. */
    CAUSE_NOT_SCHEDULED,
    CAUSE_NO_FLOAT,
    CAUSE_LEVELLED,
    CAUSE_OTHER_PROJECT,
    CAUSE_RESOURCES,
    CAUSE_DOUBT_ELSEWHERE, /* as CAUSE_ELSEWHERE, but that first cause is a doubt */
    CAUSE_NO_CALENDAR,     /* from here on, the task could only be placed by a guess */
    CAUSE_UNKNOWN_CONSTRAINT,
} difference_cause;

typedef struct {
    task_standing standing;
    difference_cause cause;
    figure_set differing;
    bool is_on_longest_path;
} task_result;

typedef struct {
    network net;
    pass run;             /* the pass that goes by the logic alone */
    pass check;           /* the pass that places each task from its neighbours' stored dates */
    timing *stored;       /* the file's own figures, for each node */
    task_result *results; /* for each node */
    bool has_doubt;       /* some cause that cannot be assessed may have moved other dates */
    size_t counts[STANDING_AGREES + 1]; /* how many judged tasks have each standing */
} computed_schedule;

/* Recomputes an export, and compares the results with its stored figures. The result lives in
 * `pool` and points into itself, so it must not be moved. */
computed_schedule *schedule_compute(schedule *model, arena *pool, fault *error);

/* Two steps of schedule_compute(). The first returns false when memory runs out. */
bool computed_find_differences(computed_schedule *self, arena *pool);
void computed_mark_longest_path(computed_schedule *self);

static inline bool computed_agrees(const computed_schedule *self)
{
    for (size_t i = 0; i < STANDING_AGREES; i++)
        if (self->counts[i])
            return false;
    return true;
}

/* Whether a task is critical by its project's own setting: a limit on float, or the longest
 * path. */
bool computed_is_critical(const computed_schedule *self, size_t index);

/* Returns the judged tasks of the longest path, sorted by early start, or NULL when memory runs
 * out. */
const net_node **computed_longest_path(const computed_schedule *self, arena *pool, size_t *count);

/* The last finish that the file itself gives, or ANY_TIME. */
int64_t computed_stored_finish(const computed_schedule *self);

/* The value of a figure, which is SCHEDULE_BLANK if it is not given. */
int64_t timing_figure(const timing *own, figure_kind kind);

/* Returns what the task's figures should be. If some cause cannot be assessed, all recomputed dates
 * are in doubt, so a first cause then gets the figures that its neighbours' stored dates give. */
const timing *computed_right_figures(const computed_schedule *self, size_t index);

/* A walk through the judged tasks that do not agree: by standing, and within a standing with each
 * task after those that it depends on. A zeroed walk is at the beginning. */
typedef struct {
    task_standing standing;
    size_t position; /* in the network's order */
    size_t index;    /* of the task that it has come to */
} difference_walk;

/* Moves to the next task. Returns false after the last. */
bool difference_next(const computed_schedule *self, difference_walk *walk);
