/* There are two ways to count. Between bare dates, or on a calendar without hours, each working day
 * counts as one if it is stepped onto, so the first day never counts and the last does. With a time
 * of day on a calendar with hours, working time is counted, in days of the calendar's own length.
 */
#include "gate/schedule/working_day_functions.h"

#include "gate/expr/evaluate.h"
#include "gate/expr/time_functions.h"
#include "gate/schedule/calendar_argument.h"
#include "gate/schedule/lag_words.h"

enum { CALENDAR_PLACE = 2 };

typedef struct {
    instant exact;
    int64_t day; /* as it is written, whatever the zone */
    bool has_time;
} date_argument;

/* Text shows whether it has a time of day. A computed date has none if it is a midnight. */
static bool read_date(expr_run *run, const expr *node, size_t which, const datum *given,
                      date_argument *date)
{
    if (!argument_to_date(run, node, which, given, &date->exact) ||
        !argument_to_day(run, node, which, given, &date->day))
        return false;
    if (date->day < 0) {
        run_fail(run, &given[which], "%s is before the year 1", datum_show(&given[which]).text);
        return blame_source(run, node->operands[which]);
    }
    moment when = date->exact.when;
    date->has_time =
        when.has_zone || when.microseconds % MOMENT_DAY || date->exact.nanoseconds ||
        (given[which].kind == DATUM_TEXT && given[which].text.length > strlen("2027-03-01"));
    return true;
}

/* The working time from day 0 to a date, which must be on the calendar's own clock. */
static bool worked_before(expr_run *run, const expr *node, size_t which, const datum *given,
                          const calendar *hours, const date_argument *date, int64_t *worked)
{
    if (date->exact.when.has_zone) {
        run_fail(
            run, &given[which],
            "%s has a time zone, but a calendar's hours have none; count whole days with date()",
            datum_show(&given[which]).text);
        return blame_source(run, node->operands[which]);
    }
    *worked = calendar_worked_before(hours, date->exact.when.microseconds / MOMENT_SECOND);
    return true;
}

/* The working days before `day`, and that day itself when counting forward. */
static int64_t days_passed(const calendar *days, int64_t day, bool is_forward)
{
    return calendar_worked_before(days, (day + is_forward) * SECONDS_PER_DAY) / SECONDS_PER_DAY;
}

static bool call_weekday(expr_run *run, const expr *node, const datum *given, datum *out)
{
    int64_t day = 0;
    return argument_to_day(run, node, 0, given, &day) &&
           datum_set_text(out,
                          span_of(weekday_name((size_t)(day + DAYS_PER_WEEK) % DAYS_PER_WEEK)));
}

static bool call_between(expr_run *run, const expr *node, const datum *given, datum *out)
{
    date_argument from;
    date_argument to;
    calendar_argument on;
    if (!read_date(run, node, 0, given, &from) || !read_date(run, node, 1, given, &to) ||
        !argument_to_calendar(run, node, CALENDAR_PLACE, given, &on))
        return false;
    if (!on.hours || (!from.has_time && !to.has_time)) {
        bool is_forward = from.day <= to.day;
        return datum_set_number(out, decimal_of(days_passed(on.days, to.day, is_forward) -
                                                days_passed(on.days, from.day, is_forward)));
    }
    int64_t start = 0;
    int64_t end = 0;
    return worked_before(run, node, 0, given, on.hours, &from, &start) &&
           worked_before(run, node, 1, given, on.hours, &to, &end) &&
           datum_set_number(out, decimal_trimmed(decimal_divide(decimal_of(end - start),
                                                                decimal_of(on.day_seconds))));
}

static bool leaves_calendar(expr_run *run, const expr *node, const datum *given)
{
    run_fail(run, &given[1], "%s working days from %s lead outside the years 1 to 9999",
             datum_show(&given[1]).text, datum_show(&given[0]).text);
    return blame_source(run, node);
}

/* Adds whole working days to a date. A local time of day is kept. One with a zone is not, since it
 * might fall on another day in UTC. */
static bool add_whole_days(expr_run *run, const expr *node, const datum *given,
                           const calendar *days, const date_argument *from, datum *out)
{
    decimal number = given[1].number;
    if (decimal_compare(decimal_truncated(number), number) != 0)
        return wrong_kind(
            run, node->operands[1], &given[1],
            "a whole number; part of a day needs a time of day and a calendar with hours");
    int64_t count;
    if (!decimal_to_whole(number, &count) || count < -LAST_DAY || count > LAST_DAY)
        return leaves_calendar(run, node, given);
    int64_t before = days_passed(days, from->day, count > 0) + count - (count > 0);
    int64_t day =
        count ? calendar_start_at(days, before * SECONDS_PER_DAY) / SECONDS_PER_DAY : from->day;
    if (before < 0 || day > LAST_DAY)
        return leaves_calendar(run, node, given);
    instant result = from->exact;
    if (result.when.has_zone)
        result = (instant){.when.is_valid = true};
    result.when.microseconds = day * MOMENT_DAY + result.when.microseconds % MOMENT_DAY;
    return datum_set_date(out, result);
}

/* Turns days into the nearest whole seconds. The days are rounded first, since a quotient has too
 * many digits to be multiplied. */
static bool to_seconds(decimal days, int64_t day_seconds, int64_t *seconds)
{
    enum { PLACES = 14 };
    decimal product;
    return decimal_multiply(decimal_rounded(days, PLACES), decimal_of(day_seconds), &product) &&
           decimal_to_whole(decimal_rounded(product, 0), seconds) &&
           *seconds >= -SCHEDULE_LONGEST && *seconds <= SCHEDULE_LONGEST;
}

/* Adds working time to a date. The result is where that time is used up: going forward at the end
 * of work, and going backward at its start. */
static bool add_working_time(expr_run *run, const expr *node, const datum *given,
                             const calendar_argument *on, const date_argument *from, datum *out)
{
    int64_t worked = 0;
    int64_t seconds;
    if (!worked_before(run, node, 0, given, on->hours, from, &worked))
        return false;
    if (!to_seconds(given[1].number, on->day_seconds, &seconds) || worked + seconds < 0)
        return leaves_calendar(run, node, given);
    if (!seconds)
        return datum_set_date(out, from->exact);
    int64_t result =
        (seconds > 0 ? calendar_end_at : calendar_start_at)(on->hours, worked + seconds);
    if (result >= CALENDAR_END)
        return leaves_calendar(run, node, given);
    return datum_set_date(out, (instant){.when = {result * MOMENT_SECOND, .is_valid = true}});
}

static bool call_add(expr_run *run, const expr *node, const datum *given, datum *out)
{
    date_argument from;
    calendar_argument on;
    if (!read_date(run, node, 0, given, &from) ||
        !argument_to_calendar(run, node, CALENDAR_PLACE, given, &on))
        return false;
    return on.hours && from.has_time ? add_working_time(run, node, given, &on, &from, out)
                                     : add_whole_days(run, node, given, on.days, &from, out);
}

static bool check_unless_calendar(expr *node, span text, expr_compiler *compiler)
{
    return node->count > CALENDAR_PLACE || check_date_text(node, text, compiler);
}

const expr_function working_day_functions[] = {
    {"weekday",
     "weekday(date)",
     1,
     {ANY_KIND},
     .call = call_weekday,
     .check_text = check_date_text},
    {"working_days_between",
     "working_days_between(from, to, calendar)",
     3,
     {ANY_KIND},
     .call = call_between,
     .check_text = check_unless_calendar,
     .last_is_optional = true},
    {"add_working_days",
     "add_working_days(date, days, calendar)",
     3,
     {ANY_KIND, DATUM_NUMBER},
     .call = call_add,
     .last_is_optional = true},
    {"show_lag", "show_lag(link)", 1, {ANY_KIND}, .call = call_show_lag, .gives_words = true},
    {0},
};
