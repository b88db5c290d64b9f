/* Steps through working time. An instant counts seconds from the start of day 0.
 *
 * Friday's end and Monday's start have no work between them, but they are different instants to a
 * task on another calendar. Each function therefore says which of the two it gives. */
#pragma once

#include "gate/schedule/calendar.h"
#include "gate/schedule/dates.h"

/* These stand for a lower and an upper bound that nothing has set. */
#define ANY_TIME SCHEDULE_BLANK
#define NEVER INT64_MAX

typedef struct {
    int64_t start, end;
} period;

static inline period period_of(schedule_dates dates)
{
    return (period){date_seconds(dates.start), date_seconds(dates.end)};
}

static inline int64_t later(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t sooner(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Where work starts, and where it ends, at `length` of working time from `when`. */
static inline int64_t start_after(const calendar *hours, int64_t when, int64_t length)
{
    return calendar_start_at(hours, calendar_worked_before(hours, when) + length);
}

static inline int64_t end_after(const calendar *hours, int64_t when, int64_t length)
{
    return calendar_end_at(hours, calendar_worked_before(hours, when) + length);
}

/* Moves an instant by `length` of working time, and no further than it must: forward to an end of
 * work, back to a start, and nowhere for 0. */
static inline int64_t moved_by(const calendar *hours, int64_t when, int64_t length)
{
    if (length == 0)
        return when;
    return (length > 0 ? end_after : start_after)(hours, when, length);
}

/* The first instant from `when` on, and the last up to it, that working time touches. */
static inline int64_t touch_from(const calendar *hours, int64_t when)
{
    return end_after(hours, when, 0) == when ? when : start_after(hours, when, 0);
}

static inline int64_t touch_until(const calendar *hours, int64_t when)
{
    return start_after(hours, when, 0) == when ? when : end_after(hours, when, 0);
}

/* Returns `own`, with each end that it leaves open taken from `other`. */
static inline period period_or(period own, period other)
{
    return (period){own.start == ANY_TIME ? other.start : own.start,
                    own.end == ANY_TIME ? other.end : own.end};
}

/* Makes `all` reach over `one` too. An `all` that covers nothing yet is {NEVER, ANY_TIME}. */
static inline void period_widen(period *all, period one)
{
    all->start = sooner(all->start, one.start);
    all->end = later(all->end, one.end);
}
