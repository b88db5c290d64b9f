/* Working calendars: a usual week, and the days that differ from it. */
#pragma once

#include "base/arena.h"
#include "base/civil.h"
#include "base/limits.h"
#include "model/errata.h"

enum { DAYS_PER_WEEK = 7, MINUTES_PER_DAY = 1440 };

/* A weekday's name as a document spells it: "monday" for 0. */
const char *weekday_name(size_t weekday);

/* The weekday with this name in any letter case, or DAYS_PER_WEEK if there is none. */
size_t weekday_of_name(span name);

/* A stretch of work within a day, in minutes after midnight. */
typedef struct {
    int32_t from, to;
} shift;

/* The shifts of a day, which are in order and do not overlap. A zeroed one is a day off. */
typedef struct {
    const shift *shifts;
    size_t count;
} working_day;

/* A day while it is being read. Set `errata`; the rest starts zeroed. */
typedef struct {
    errata_set *errata;
    shift each[LIMIT_CALENDAR_SHIFTS];
    size_t count;
} shift_list;

/* Adds a shift. It takes times such as 8:00, 17:00:00, 17.00 or 5:00 PM, where an end of 00:00 is
 * midnight. Returns false for anything else, for a shift that runs backwards, and past the
 * limit. */
bool shift_list_add(shift_list *list, span from, span to);

/* Makes the day, with overlapping shifts merged. Returns false when memory runs out. */
bool shift_list_finish(shift_list *list, arena *pool, working_day *day);

int64_t working_day_seconds(working_day day);

typedef struct {
    int64_t day;
    working_day hours;
    int64_t gained; /* working time over the usual, from all exceptions up to this one */
} calendar_exception;

typedef struct {
    working_day week[DAYS_PER_WEEK]; /* from Monday */
    const calendar_exception *exceptions;
    size_t exception_count;
    int32_t worked_before[DAYS_PER_WEEK + 1]; /* seconds before each weekday; then the whole week */
} calendar;

/* Works around the clock. */
extern const calendar calendar_of_clock;

/* Works around the clock from Monday to Friday. */
extern const calendar calendar_of_weekdays;

/* Stands for a time after the year 9999. A time before the year 1 is given as 0. */
#define CALENDAR_END ((int64_t)(LAST_DAY + 1) * SECONDS_PER_DAY)

/* Adds an exception to a buffer of them, for calendar_finish(). */
static inline void calendar_gather(buffer *exceptions, int64_t day, working_day hours)
{
    calendar_exception added = {.day = day, .hours = hours};
    buffer_add(exceptions, (span){(const char *)&added, sizeof added});
}

/* Gives a calendar whose week is set the exceptions that were gathered. Where a day is there
 * twice, the first counts. Returns false when memory runs out. */
bool calendar_finish(calendar *self, const buffer *exceptions, arena *pool);

/* Makes a calendar that works around the clock on each day on which `self` works at all, and so
 * counts its working days. Returns false when memory runs out. */
bool calendar_to_whole_days(const calendar *self, arena *pool, calendar *days);

/* The usual length of a day that is worked, or 0 if none is. */
int64_t calendar_day_seconds(const calendar *self);

/* The working time in its usual week. */
int64_t calendar_week_seconds(const calendar *self);

/* Whether it has any working time on the day that holds `instant`. */
bool calendar_works_on_day_of(const calendar *self, int64_t instant);

/* The hours of a day, counted from day 0. */
working_day calendar_hours_on(const calendar *self, int64_t day);

/* All the working time from day 0 to `instant`. Two instants with no work between them, such as
 * Friday's end and Monday's start, have the same count. */
int64_t calendar_worked_before(const calendar *self, int64_t instant);

/* The earliest and the latest instant with that count: where the work so far ends, and where the
 * next work starts. */
int64_t calendar_end_at(const calendar *self, int64_t worked);
int64_t calendar_start_at(const calendar *self, int64_t worked);

/* The working time between two instants, which is negative if `to` is the earlier. */
int64_t calendar_seconds_between(const calendar *self, int64_t from, int64_t to);
