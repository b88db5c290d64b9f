/* Why a task's stored figures differ from the recomputed ones, and that in words. */
#pragma once

#include "gate/engine/computed.h"

/* Returns why the task at `index` is a first cause, or CAUSE_NONE if it is not one. `own` holds the
 * figures that still differ when the neighbours' stored dates are believed. Some causes, such as a
 * missing calendar, hold although no figure differs. */
difference_cause find_cause(const computed_schedule *self, size_t index, figure_set own);

/* Whether working time lies between either of `dates` and the same end of `other`. A date that is
 * not given is not compared. */
bool dates_lie_apart(const net_node *at, schedule_dates dates, period other);

/* Whether the cause makes the stored figures wrong, and does not merely leave them in doubt. */
static inline bool cause_is_fault(difference_cause cause)
{
    return cause < CAUSE_NOT_SCHEDULED;
}

/* Whether the cause is a doubt that may also be why the dates of other tasks differ. */
static inline bool cause_moves_dates(difference_cause cause, figure_set differing)
{
    return !cause_is_fault(cause) && cause != CAUSE_NO_FLOAT &&
           (cause != CAUSE_LEVELLED || differing);
}

/* The names that causes and figures have in JSON. */
const char *cause_name(difference_cause cause);
const char *figure_name(figure_kind kind);

/* Adds a sentence on a task that does not agree: what is stored, what should be, and why. The
 * caller names the task. */
void difference_add_words(buffer *out, const computed_schedule *self, size_t index);

/* Adds a length as in "2.5 days", by the day of the task's calendar. */
void length_add_days(buffer *out, int64_t length, const schedule_task *task);
