#include "gate/schedule/calendar.h"

#include "gate/schedule/time_of_day.h"

#include <stdlib.h>

static const shift whole_day = {0, MINUTES_PER_DAY};

/* clang-format off */
const calendar calendar_of_clock = {
    .week = {{&whole_day, 1}, {&whole_day, 1}, {&whole_day, 1}, {&whole_day, 1}, {&whole_day, 1},
             {&whole_day, 1}, {&whole_day, 1}},
    .worked_before = {0, SECONDS_PER_DAY, 2 * SECONDS_PER_DAY, 3 * SECONDS_PER_DAY,
                      4 * SECONDS_PER_DAY, 5 * SECONDS_PER_DAY, 6 * SECONDS_PER_DAY,
                      7 * SECONDS_PER_DAY},
};

const calendar calendar_of_weekdays = {
    .week = {{&whole_day, 1}, {&whole_day, 1}, {&whole_day, 1}, {&whole_day, 1}, {&whole_day, 1}},
    .worked_before = {0, SECONDS_PER_DAY, 2 * SECONDS_PER_DAY, 3 * SECONDS_PER_DAY,
                      4 * SECONDS_PER_DAY, 5 * SECONDS_PER_DAY, 5 * SECONDS_PER_DAY,
                      5 * SECONDS_PER_DAY},
};
/* clang-format on */

const char *weekday_name(size_t weekday)
{
    static const char *const names[DAYS_PER_WEEK] = {
        "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
    };
    return names[weekday];
}

size_t weekday_of_name(span name)
{
    size_t day = 0;
    while (day < DAYS_PER_WEEK && !span_equals_ignoring_case(name, span_of(weekday_name(day))))
        day++;
    return day;
}

/* Seconds round to the nearest minute, so that 23:59:59 is midnight. */
static int32_t minutes_of(time_of_day time)
{
    return (time.seconds + 30) / 60;
}

/* Whether both times have AM or PM, or neither has. In "1:00-5:00 PM" the first time could be in
 * either half of the day. */
static bool are_on_one_clock(time_of_day from, time_of_day to)
{
    return from.form != TIME_MALFORMED && to.form != TIME_MALFORMED &&
           (from.form == TIME_TWELVE_HOUR) == (to.form == TIME_TWELVE_HOUR);
}

bool shift_list_add(shift_list *list, span from, span to)
{
    time_of_day start = time_of_day_parse(from);
    time_of_day end = time_of_day_parse(to);
    shift added = {minutes_of(start), minutes_of(end)};
    if (added.to == 0)
        added.to = MINUTES_PER_DAY;
    if (!are_on_one_clock(start, end) || added.to < added.from || added.to > MINUTES_PER_DAY ||
        list->count == LIMIT_CALENDAR_SHIFTS)
        return false;
    if (start.form != TIME_USUAL || end.form != TIME_USUAL)
        errata_note(list->errata, ERRATUM_CALENDAR_HOURS);
    size_t place = list->count++;
    for (; place > 0 && list->each[place - 1].from > added.from; place--)
        list->each[place] = list->each[place - 1];
    list->each[place] = added;
    return true;
}

bool shift_list_finish(shift_list *list, arena *pool, working_day *day)
{
    shift *merged = arena_alloc(pool, list->count * sizeof *merged);
    size_t count = 0;
    for (size_t i = 0; merged && i < list->count; i++) {
        shift next = list->each[i];
        if (count == 0 || next.from > merged[count - 1].to)
            merged[count++] = next;
        else if (next.to > merged[count - 1].to)
            merged[count - 1].to = next.to;
    }
    *day = (working_day){merged, count};
    return merged != NULL;
}

static int64_t seconds_worked_until(working_day day, int64_t second_of_day)
{
    int64_t worked = 0;
    for (size_t i = 0; i < day.count && day.shifts[i].from * INT64_C(60) < second_of_day; i++) {
        int64_t end = day.shifts[i].to * INT64_C(60);
        worked += (end < second_of_day ? end : second_of_day) - day.shifts[i].from * INT64_C(60);
    }
    return worked;
}

int64_t working_day_seconds(working_day day)
{
    return seconds_worked_until(day, SECONDS_PER_DAY);
}

/* While they are sorted, `gained` holds the order in which they were gathered. */
static int compare_exceptions(const void *left, const void *right)
{
    const calendar_exception *a = left;
    const calendar_exception *b = right;
    int64_t order = a->day != b->day ? a->day - b->day : a->gained - b->gained;
    return (order > 0) - (order < 0);
}

bool calendar_finish(calendar *self, const buffer *exceptions, arena *pool)
{
    size_t count = exceptions->length / sizeof(calendar_exception);
    calendar_exception *sorted = (calendar_exception *)arena_string(pool, buffer_span(exceptions));
    if (!sorted || exceptions->failed)
        return false;
    for (size_t i = 0; i < count; i++)
        sorted[i].gained = (int64_t)i;
    qsort(sorted, count, sizeof *sorted, compare_exceptions);
    size_t kept = 0;
    int64_t gained = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept && sorted[i].day == sorted[kept - 1].day)
            continue;
        gained += working_day_seconds(sorted[i].hours) -
                  working_day_seconds(self->week[sorted[i].day % DAYS_PER_WEEK]);
        sorted[kept++] = (calendar_exception){sorted[i].day, sorted[i].hours, gained};
    }
    for (size_t i = 0; i < DAYS_PER_WEEK; i++)
        self->worked_before[i + 1] =
            self->worked_before[i] + (int32_t)working_day_seconds(self->week[i]);
    self->exceptions = sorted;
    self->exception_count = kept;
    return true;
}

static working_day whole_or_off(working_day hours)
{
    return (working_day){&whole_day, working_day_seconds(hours) > 0};
}

bool calendar_to_whole_days(const calendar *self, arena *pool, calendar *days)
{
    *days = (calendar){0};
    for (size_t i = 0; i < DAYS_PER_WEEK; i++)
        days->week[i] = whole_or_off(self->week[i]);
    buffer gathered = {0};
    for (size_t i = 0; i < self->exception_count; i++)
        calendar_gather(&gathered, self->exceptions[i].day,
                        whole_or_off(self->exceptions[i].hours));
    bool ok = calendar_finish(days, &gathered, pool);
    buffer_free(&gathered);
    return ok;
}

int64_t calendar_day_seconds(const calendar *self)
{
    int64_t seconds = 0;
    int64_t days = 0;
    for (size_t i = 0; i < DAYS_PER_WEEK; i++) {
        int64_t worked = working_day_seconds(self->week[i]);
        seconds += worked;
        days += worked > 0;
    }
    return days ? seconds / days : 0;
}

int64_t calendar_week_seconds(const calendar *self)
{
    return self->worked_before[DAYS_PER_WEEK];
}

static size_t exceptions_before(const calendar *self, int64_t day)
{
    size_t low = 0;
    for (size_t high = self->exception_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (self->exceptions[middle].day < day)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* `passed` counts the exceptions before `day`. */
static working_day hours_on(const calendar *self, int64_t day, size_t passed)
{
    bool is_exception = passed < self->exception_count && self->exceptions[passed].day == day;
    return is_exception ? self->exceptions[passed].hours : self->week[day % DAYS_PER_WEEK];
}

working_day calendar_hours_on(const calendar *self, int64_t day)
{
    return hours_on(self, day, exceptions_before(self, day));
}

static int64_t gained_by(const calendar *self, size_t passed)
{
    return passed ? self->exceptions[passed - 1].gained : 0;
}

static int64_t worked_before_day(const calendar *self, int64_t day, size_t passed)
{
    return day / DAYS_PER_WEEK * calendar_week_seconds(self) +
           self->worked_before[day % DAYS_PER_WEEK] + gained_by(self, passed);
}

int64_t calendar_worked_before(const calendar *self, int64_t instant)
{
    int64_t day = instant / SECONDS_PER_DAY;
    size_t passed = exceptions_before(self, day);
    return worked_before_day(self, day, passed) +
           seconds_worked_until(hours_on(self, day, passed), instant % SECONDS_PER_DAY);
}

int64_t calendar_seconds_between(const calendar *self, int64_t from, int64_t to)
{
    return calendar_worked_before(self, to) - calendar_worked_before(self, from);
}

/* The instant on a day at which `worked` seconds of its work are done, and the next one starts. */
static int64_t start_within(working_day hours, int64_t day, int64_t worked)
{
    const shift *each = hours.shifts;
    for (; worked >= (each->to - each->from) * INT64_C(60); each++)
        worked -= (each->to - each->from) * INT64_C(60);
    return day * SECONDS_PER_DAY + each->from * INT64_C(60) + worked;
}

static int64_t start_in_usual_weeks(const calendar *self, int64_t worked)
{
    int64_t week = calendar_week_seconds(self);
    if (week == 0 || worked / week > LAST_DAY)
        return CALENDAR_END;
    int64_t weekday = 0;
    while (self->worked_before[weekday + 1] <= worked % week)
        weekday++;
    return start_within(self->week[weekday], worked / week * DAYS_PER_WEEK + weekday,
                        worked % week - self->worked_before[weekday]);
}

/* How many exceptions have their day begin with no more than `worked` done. */
static size_t exceptions_reached(const calendar *self, int64_t worked)
{
    size_t low = 0;
    for (size_t high = self->exception_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (worked_before_day(self, self->exceptions[middle].day, middle) <= worked)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int64_t calendar_start_at(const calendar *self, int64_t worked)
{
    if (worked < 0)
        return 0;
    size_t reached = exceptions_reached(self, worked);
    if (reached) {
        const calendar_exception *last = &self->exceptions[reached - 1];
        int64_t into_day = worked - worked_before_day(self, last->day, reached - 1);
        if (into_day < working_day_seconds(last->hours))
            return start_within(last->hours, last->day, into_day);
    }
    int64_t start = start_in_usual_weeks(self, worked - gained_by(self, reached));
    return start < CALENDAR_END ? start : CALENDAR_END;
}

int64_t calendar_end_at(const calendar *self, int64_t worked)
{
    if (worked <= 0)
        return 0;
    int64_t last_second = calendar_start_at(self, worked - 1);
    return last_second < CALENDAR_END ? last_second + 1 : CALENDAR_END;
}

bool calendar_works_on_day_of(const calendar *self, int64_t instant)
{
    int64_t midnight = instant - instant % SECONDS_PER_DAY;
    return calendar_seconds_between(self, midnight, midnight + SECONDS_PER_DAY) > 0;
}
