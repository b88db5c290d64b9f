#include "base/date.h"

#include "base/ascii.h"
#include "base/civil.h"
#include "base/text.h"

#include <stdio.h>

#define SECOND MOMENT_SECOND
#define DAY MOMENT_DAY

typedef struct {
    const char *at, *end;
} cursor;

typedef struct {
    int64_t hours, minutes, seconds, nanoseconds;
    bool is_too_fine;
} clock_reading;

static char peek(const cursor *in, ptrdiff_t ahead)
{
    return (char)(in->end - in->at > ahead ? in->at[ahead] : '\0');
}

static bool take(cursor *in, char expected)
{
    bool found = peek(in, 0) == expected;
    in->at += found;
    return found;
}

static inline bool take_digits(cursor *in, int count, int64_t *number)
{
    int64_t sum = 0;
    if (in->end - in->at < count)
        return false;
    for (int i = 0; i < count; i++) {
        if (!ascii_is_digit(in->at[i]))
            return false;
        sum = sum * 10 + (in->at[i] - '0');
    }
    in->at += count;
    *number = sum;
    return true;
}

static int64_t days_before_month(int64_t year, int64_t month)
{
    static const int in_common_year[] = {0,   31,  59,  90,  120, 151, 181,
                                         212, 243, 273, 304, 334, 365};
    bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return in_common_year[month - 1] + (month > 2 && is_leap);
}

/* Day 0, 0001-01-01, is a Monday. */
static int64_t days_before_year(int64_t year)
{
    int64_t past = year - 1;
    return past * 365 + past / 4 - past / 100 + past / 400;
}

bool date_exists(int64_t year, int64_t month, int64_t day)
{
    return month >= 1 && month <= 12 && day >= 1 &&
           (day <= 28 ||
            day <= days_before_month(year, month + 1) - days_before_month(year, month));
}

/* As civil_day_number(), but here where it can be inlined, since every date of a document needs
 * it. */
static int64_t day_number(int64_t year, int64_t month, int64_t day)
{
    return days_before_year(year) + days_before_month(year, month) + day - 1;
}

/* The first day of a year's week 1, which is the week that holds 4 January. */
static int64_t first_monday(int64_t year)
{
    return (days_before_year(year) + 3) / 7 * 7;
}

/* Whether a day of the week follows its number. Any character may part date from time, even a
 * hyphen or a digit, so only the count of the digits that follow can tell. */
static bool has_weekday(const cursor *in, bool has_hyphens)
{
    if (has_hyphens)
        return peek(in, 0) == '-' && !ascii_is_digit(peek(in, 2));
    ptrdiff_t digits = 0;
    while (ascii_is_digit(peek(in, digits)))
        digits++;
    return digits == 1 || (digits > 0 && digits % 2 == 0);
}

static bool take_week_date(cursor *in, int64_t year, bool has_hyphens, int64_t *days)
{
    int64_t week;
    int64_t weekday = 1;
    if (!take_digits(in, 2, &week))
        return false;
    if (has_weekday(in, has_hyphens)) {
        in->at += has_hyphens;
        if (!take_digits(in, 1, &weekday))
            return false;
    }
    *days = first_monday(year) + (week - 1) * 7 + weekday - 1;
    return week >= 1 && weekday >= 1 && weekday <= 7 && *days < first_monday(year + 1) &&
           *days <= LAST_DAY;
}

static bool take_date(cursor *in, int64_t *days)
{
    int64_t year;
    int64_t month;
    int64_t day;
    if (!take_digits(in, 4, &year) || year == 0)
        return false;
    bool has_hyphens = take(in, '-');
    if (take(in, 'W'))
        return take_week_date(in, year, has_hyphens, days);
    if (!take_digits(in, 2, &month) || (has_hyphens && !take(in, '-')) ||
        !take_digits(in, 2, &day) || !date_exists(year, month, day))
        return false;
    *days = day_number(year, month, day);
    return true;
}

static bool take_fraction(cursor *in, bool zone_follows, clock_reading *reading)
{
    int64_t worth = SECOND * NANOSECONDS_PER_MICROSECOND;
    for (; ascii_is_digit(peek(in, 0)); in->at++) {
        worth /= 10;
        reading->nanoseconds += worth * (*in->at - '0');
        reading->is_too_fine |= worth == 0 && *in->at != '0';
    }
    return in->at == in->end || (zone_follows && worth <= NANOSECONDS_PER_MICROSECOND);
}

/* Reads all of `in` as hours, minutes, seconds and a fraction, of which the first is required.
 * Python passes over filler before a zone, which is what lets "10:30 +01:00" through. */
static bool read_clock(cursor in, bool zone_follows, clock_reading *reading)
{
    int64_t *fields[] = {&reading->hours, &reading->minutes, &reading->seconds};
    bool has_colons = peek(&in, 2) == ':';
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (!take_digits(&in, 2, fields[i]))
            return false;
        if (in.end - in.at <= 1)
            return in.at == in.end || zone_follows;
        if (take(&in, '.') || take(&in, ','))
            break;
        if (has_colons && !take(&in, ':'))
            return false;
    }
    return take_fraction(&in, zone_follows, reading);
}

static int64_t microseconds_of(clock_reading reading)
{
    return (reading.hours * 3600 + reading.minutes * 60 + reading.seconds) * SECOND +
           reading.nanoseconds / NANOSECONDS_PER_MICROSECOND;
}

static bool read_zone(cursor in, int64_t *offset, bool *is_too_fine)
{
    if (take(&in, 'Z'))
        return in.at == in.end;
    bool is_west = *in.at++ == '-';
    clock_reading reading = {0};
    if (!read_clock(in, false, &reading))
        return false;
    *is_too_fine = reading.is_too_fine || reading.nanoseconds % NANOSECONDS_PER_MICROSECOND;
    int64_t size = microseconds_of(reading);
    if (size >= SECOND)
        *offset = is_west ? -size : size;
    return size < DAY;
}

static bool read_time(cursor in, instant *exact)
{
    moment *result = &exact->when;
    const char *zone = in.at;
    while (zone < in.end && *zone != 'Z' && *zone != '+' && *zone != '-')
        zone++;
    result->has_zone = zone < in.end;
    clock_reading reading = {0};
    int64_t offset = 0;
    if (!read_clock((cursor){in.at, zone}, result->has_zone, &reading) ||
        (result->has_zone && !read_zone((cursor){zone, in.end}, &offset, &exact->is_too_fine)))
        return false;
    result->microseconds += microseconds_of(reading) - offset;
    exact->nanoseconds = (int)(reading.nanoseconds % NANOSECONDS_PER_MICROSECOND);
    exact->is_too_fine |= reading.is_too_fine;
    return reading.hours < 24 && reading.minutes < 60 && reading.seconds < 60;
}

static instant parse_any_form(span text)
{
    cursor in = {text.bytes, text.bytes + text.length};
    int64_t days;
    if (!take_date(&in, &days))
        return (instant){0};
    instant result = {.when = {.microseconds = days * DAY, .is_valid = true}};
    if (in.at < in.end) {
        in.at += text_prefix(span_between(in.at, in.end), 1).length;
        result.when.is_valid = read_time(in, &result);
    }
    return result;
}

/* The value of two digits. If either is no digit, the result is more than any part of a date. */
static uint32_t two_digits(const char *at)
{
    uint32_t tens = (uint32_t)(at[0] - '0');
    uint32_t units = (uint32_t)(at[1] - '0');
    return tens <= 9 && units <= 9 ? tens * 10 + units : 10000;
}

static bool looks_like_plain_day(span text)
{
    return text.length == 10 && text.bytes[4] == '-' && text.bytes[7] == '-';
}

/* Nearly every date is YYYY-MM-DD, which needs no cursor. */
moment moment_parse(span text)
{
    if (!looks_like_plain_day(text))
        return parse_any_form(text).when;
    uint32_t year = two_digits(text.bytes) * 100 + two_digits(text.bytes + 2);
    uint32_t month = two_digits(text.bytes + 5);
    uint32_t day = two_digits(text.bytes + 8);
    if (year < 1 || year > 9999 || !date_exists(year, month, day))
        return (moment){0};
    return (moment){.microseconds = day_number(year, month, day) * DAY, .is_valid = true};
}

instant instant_parse(span text)
{
    return looks_like_plain_day(text) ? (instant){.when = moment_parse(text)}
                                      : parse_any_form(text);
}

moment moment_parse_day(span text)
{
    moment whole = moment_parse(text);
    cursor in = {text.bytes, text.bytes + text.length};
    int64_t days = whole.microseconds / DAY;
    if (!whole.is_valid || (whole.has_zone && !take_date(&in, &days)))
        return (moment){0};
    return (moment){.microseconds = days * DAY, .is_valid = true};
}

moment moment_parse_plain_day(span text)
{
    return looks_like_plain_day(text) ? moment_parse(text) : (moment){0};
}

instant instant_shifted(instant start, nanosecond_count by)
{
    nanosecond_count total = instant_since(start, (instant){0}) + by;
    nanosecond_count microseconds = total / NANOSECONDS_PER_MICROSECOND;
    int64_t end_of_time = (LAST_DAY + 1) * DAY;
    start.when.is_valid = total >= 0 && microseconds < end_of_time;
    start.when.microseconds = (int64_t)microseconds;
    start.nanoseconds = (int)(total % NANOSECONDS_PER_MICROSECOND);
    return start;
}

/* A zone can move a time one day out of the years 1 to 9999, and that day is shown too. */
static int show_day(int64_t days, shown *result)
{
    civil_date date = civil_date_of(days);
    return snprintf(result->text, sizeof result->text, "%04d-%02d-%02d", (int)date.year,
                    (int)date.month, (int)date.day);
}

shown instant_show(instant exact)
{
    moment when = exact.when;
    shown result;
    int64_t days = moment_days_between((moment){0}, when);
    int64_t time = when.microseconds - days * DAY;
    size_t used = (size_t)show_day(days, &result);
    if (time == 0 && !exact.nanoseconds && !when.has_zone)
        return result;
    char fraction[16] = "";
    if (exact.nanoseconds)
        snprintf(fraction, sizeof fraction, ".%06d%03d", (int)(time % SECOND),
                 exact.nanoseconds % NANOSECONDS_PER_MICROSECOND);
    else if (time % SECOND)
        snprintf(fraction, sizeof fraction, ".%06d", (int)(time % SECOND));
    int seconds = (int)(time / SECOND);
    snprintf(result.text + used, sizeof result.text - used, "T%02d:%02d:%02d%s%s", seconds / 3600,
             seconds / 60 % 60, seconds % 60, fraction, when.has_zone ? "Z" : "");
    return result;
}

shown moment_show(moment when)
{
    return instant_show((instant){.when = when});
}

int64_t moment_days_between(moment start, moment end)
{
    int64_t difference = end.microseconds - start.microseconds;
    return difference / DAY - (difference % DAY < 0);
}
