#include "gate/report/chart_axis.h"

#include "base/civil.h"
#include "base/readable.h"

enum { MOST_TICKS = 8 };

/* The distance between two ticks. One of the two members is zero. */
typedef struct {
    int64_t days, months;
} tick_step;

static int64_t within_calendar(int64_t time)
{
    int64_t last = (int64_t)LAST_DAY * SECONDS_PER_DAY;
    return time < 0 ? 0 : time > last ? last : time;
}

time_axis axis_around(int64_t earliest, int64_t latest)
{
    int64_t margin = (latest - earliest) / 50 + SECONDS_PER_DAY / 4;
    return (time_axis){earliest - margin, latest + margin};
}

int64_t axis_place(time_axis axis, int64_t time)
{
    if (time <= axis.first || time >= axis.last)
        return time <= axis.first ? 0 : WHOLE;
    return (time - axis.first) * WHOLE / (axis.last - axis.first);
}

static tick_step choose_step(time_axis axis)
{
    static const int64_t days[] = {1, 2, 7, 14};
    static const int64_t months[] = {1, 2, 3, 6, 12, 24, 60, 120, 300, 600, 1200, 6000, 24000};
    int64_t least = (axis.last - axis.first) / SECONDS_PER_DAY / MOST_TICKS;
    for (size_t i = 0; i < COUNT_OF(days); i++)
        if (days[i] > least)
            return (tick_step){.days = days[i]};
    size_t i = 0;
    while (i + 1 < COUNT_OF(months) && months[i] * 30 <= least)
        i++;
    return (tick_step){.months = months[i]};
}

/* The first tick after `time`. Day 0 is a Monday, so weeks start on one. */
static int64_t next_tick(tick_step step, int64_t time)
{
    int64_t day = within_calendar(time) / SECONDS_PER_DAY;
    if (day >= LAST_DAY)
        return INT64_MAX;
    if (step.days)
        return (day / step.days + 1) * step.days * SECONDS_PER_DAY;
    civil_date date = civil_date_of(day);
    int64_t month = ((date.year * 12 + date.month - 1) / step.months + 1) * step.months;
    return civil_day_number((civil_date){month / 12, month % 12 + 1, 1}) * SECONDS_PER_DAY;
}

static civil_date date_at(int64_t time)
{
    return civil_date_of(within_calendar(time) / SECONDS_PER_DAY);
}

static void add_label(buffer *out, tick_step step, int64_t time)
{
    civil_date date = date_at(time);
    if (step.days)
        buffer_printf(out, "%d %s", (int)date.day, readable_month(date.month));
    else if (step.months < 12)
        buffer_printf(out, "%s %d", readable_month(date.month), (int)date.year);
    else
        buffer_printf(out, "%d", (int)date.year);
}

/* The labels stand side by side, each as wide as its step, because Firefox leaves out what is
 * placed absolutely when it repeats a table's head on a printed page. */
void axis_add_labels(buffer *out, time_axis axis)
{
    enum { ROOM_FOR_A_LABEL = WHOLE / 10, ROOM_IF_NARROW = WHOLE / 5 };
    tick_step step = choose_step(axis);
    int64_t at = next_tick(step, axis.first);
    buffer_add_string(out, "<div style=\"padding-left:");
    chart_add_percent(out, axis_place(axis, at));
    buffer_add_string(out, "\">");
    int64_t room = WHOLE - axis_place(axis, at);
    for (; axis_place(axis, at) < WHOLE - ROOM_FOR_A_LABEL; at = next_tick(step, at)) {
        int64_t left = axis_place(axis, at);
        buffer_printf(
            out, "<span%s style=\"width:", left > WHOLE - ROOM_IF_NARROW ? " class=\"late\"" : "");
        chart_add_percent(out, (axis_place(axis, next_tick(step, at)) - left) * WHOLE / room);
        buffer_add_string(out, "\">");
        add_label(out, step, at);
        buffer_add_string(out, "</span>");
    }
    buffer_add_string(out, "</div>");
}

void axis_add_grid(buffer *out, time_axis axis)
{
    tick_step step = choose_step(axis);
    buffer_add_string(out, "linear-gradient(90deg,#fff 0");
    for (int64_t at = next_tick(step, axis.first); at < axis.last; at = next_tick(step, at)) {
        buffer_add_string(out, ",#fff ");
        chart_add_percent(out, axis_place(axis, at));
        buffer_add_string(out, ",var(--line) 0 calc(");
        chart_add_percent(out, axis_place(axis, at));
        buffer_add_string(out, " + 1px),#fff 0");
    }
    buffer_add_string(out, ",#fff)");
}
