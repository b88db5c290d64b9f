/* A date in a schedule: a moment, or the reason why there is none. */
#pragma once

#include "base/date.h"

/* Stands for a length of time, or a count of seconds, that is not given. It is less than any. */
#define SCHEDULE_BLANK INT64_MIN

typedef enum {
    DATE_ABSENT,
    DATE_MALFORMED, /* something is written, but it is no date */
    DATE_LOCAL,
    DATE_ZONED,
    DATE_FORMS,
} date_form;

/* The microseconds of a moment, times DATE_FORMS, plus the form. That is half the size of a
 * `moment`, and dates are much of a large schedule. A zeroed one is absent. */
typedef struct {
    int64_t packed;
} schedule_date;

typedef struct {
    schedule_date start, end;
} schedule_dates;

static inline schedule_date date_from_moment(moment when)
{
    date_form form = when.has_zone ? DATE_ZONED : DATE_LOCAL;
    return (schedule_date){when.microseconds * DATE_FORMS +
                           (when.is_valid ? form : DATE_MALFORMED)};
}

static inline date_form date_form_of(schedule_date date)
{
    return (date_form)((uint64_t)date.packed % DATE_FORMS);
}

static inline bool date_is_given(schedule_date date)
{
    return date_form_of(date) != DATE_ABSENT;
}

static inline bool date_is_valid(schedule_date date)
{
    return date_form_of(date) >= DATE_LOCAL;
}

static inline bool date_has_zone(schedule_date date)
{
    return date_form_of(date) == DATE_ZONED;
}

static inline moment date_moment(schedule_date date)
{
    int64_t microseconds = (date.packed - date_form_of(date)) / DATE_FORMS;
    return (moment){microseconds, date_has_zone(date), date_is_valid(date)};
}

/* Whole seconds from the start of day 0, as calendars count them, or SCHEDULE_BLANK if absent. */
static inline int64_t date_seconds(schedule_date date)
{
    return date_is_given(date) ? date_moment(date).microseconds / MOMENT_SECOND : SCHEDULE_BLANK;
}

static inline schedule_date date_or(schedule_date date, schedule_date otherwise)
{
    return date_is_given(date) ? date : otherwise;
}
