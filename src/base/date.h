/* ISO 8601 dates and times, in the forms that Python 3.11's datetime.fromisoformat() takes. */
#pragma once

#include "base/text.h"

#include <stdint.h>

#define MOMENT_SECOND INT64_C(1000000)
#define MOMENT_DAY (86400 * MOMENT_SECOND)

/* A date and a time, to the microsecond. A zeroed moment is not valid. */
typedef struct {
    /* Since the start of 0001-01-01: in UTC with a zone, on the local clock without one.
     * Moments can be compared only if both have a zone or neither has. */
    int64_t microseconds;
    bool has_zone;
    bool is_valid;
} moment;

/* A count of nanoseconds. Ten thousand years of them do not fit 64 bits. */
__extension__ typedef __int128 nanosecond_count;

enum { NANOSECONDS_PER_MICROSECOND = 1000 };

/* A moment to the nanosecond, as Go, Java and .NET write one. */
typedef struct {
    moment when;
    int nanoseconds;  /* after `when`, and less than a microsecond */
    bool is_too_fine; /* the text had digits, other than zeros, that even this does not hold */
} instant;

/* Reads a date, with or without a time. A bare date is its midnight. For any other text the result
 * is not valid. */
instant instant_parse(span text);

/* Like instant_parse(), but drops the digits beyond the microsecond, for what is planned in days
 * and hours. */
moment moment_parse(span text);

/* The start of the day that is written, without its time and zone. */
moment moment_parse_day(span text);

/* Reads YYYY-MM-DD, and no other form. */
moment moment_parse_plain_day(span text);

/* Moves an instant. The result is not valid if it leaves the years 1 to 9999. */
instant instant_shifted(instant start, nanosecond_count by);

static inline nanosecond_count instant_since(instant end, instant start)
{
    return (nanosecond_count)(end.when.microseconds - start.when.microseconds) *
               NANOSECONDS_PER_MICROSECOND +
           (end.nanoseconds - start.nanoseconds);
}

/* These give ISO 8601. A midnight without a zone is shown as a bare date, and a time with a zone in
 * UTC. */
shown moment_show(moment when);
shown instant_show(instant exact);

/* Whole days from `start` to `end`, rounded down. */
int64_t moment_days_between(moment start, moment end);

bool date_exists(int64_t year, int64_t month, int64_t day);
