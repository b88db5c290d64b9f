/* The time between the two ends of a typed link, and whether that is enough for its lag. */
#pragma once

#include "gate/schedule/schedule.h"

/* A link with its tasks, and the valid dates `a` of its predecessor and `b` of its successor. */
typedef struct {
    const schedule_link *own;
    const schedule_task *from, *to;
    schedule_date a, b;
} dated_link;

typedef struct {
    int64_t seconds;       /* negative if `b` is the earlier */
    const calendar *hours; /* on which that was measured, or NULL for the clock */
    bool lacks_calendar;   /* the clock had to stand in for one */
    bool is_met;
} link_gap;

/* Measures a link, by steps 5 to 7 of the link rule in docs/reference/schedules.md. Both tasks must
 * have their details. */
link_gap link_gap_of(const dated_link *link);

/* Whether a gap is enough for a lag. Dates are kept to the minute and lags to a hundredth of an
 * hour, so a lag counts in whole minutes. */
static inline bool gap_meets_lag(int64_t gap, int64_t lag)
{
    return gap >= lag - (lag % 60 + 60) % 60;
}

/* Whether a calendar, which may be NULL, can measure from a date. Its hours are local, and say
 * nothing about a date with a zone. */
static inline bool calendar_can_measure(const schedule_calendar *measure, schedule_date date)
{
    return measure && measure->is_readable && date_form_of(date) == DATE_LOCAL;
}

/* The seconds from one valid date to another, on the clock if `hours` is NULL. */
int64_t seconds_between(const calendar *hours, schedule_date from, schedule_date to);
