#include "gate/schedule/link_doubts.h"

/* What an ordinary calendar can do. docs/reference/schedules.md gives these figures. */
enum {
    SHORTEST_WEEK = 8 * SECONDS_PER_HOUR,
    WEEKEND = 2 * SECONDS_PER_DAY,
    LONG_WEEKEND = 5 * SECONDS_PER_DAY,
    SHUTDOWN = 18 * SECONDS_PER_DAY,
    CLOCK_HOURS_PER_WORKING_HOUR = 5,
    CLOCK_HOURS_PER_PART_TIME_HOUR = 8,
};

static bool runs_backward(schedule_date start, schedule_date end)
{
    return date_is_valid(start) && date_is_valid(end) && date_seconds(end) < date_seconds(start);
}

static bool has_actual_dates(const schedule_task *task)
{
    return task->details &&
           (date_is_valid(task->details->actual.start) || date_is_valid(task->details->actual.end));
}

/* Whether a task's dates run backward, or its status is behind its actual dates. A status that is
 * ahead of them excuses nothing, so it does no harm. */
static bool has_impossible_dates(const schedule_task *task)
{
    if (!has_actual_dates(task))
        return runs_backward(task->start, task->end);
    schedule_dates known = task_latest_known_dates(task);
    return runs_backward(task->start, task->end) || runs_backward(known.start, known.end) ||
           task->details->status < task_status_by_dates(task->details);
}

static bool is_true_milestone(const schedule_task *task)
{
    return task->kind == KIND_MILESTONE && date_seconds(task->start) == date_seconds(task->end);
}

static bool works_on(const schedule_task *task, schedule_date date, const calendar *otherwise)
{
    const schedule_calendar *own = task->details->calendar;
    return calendar_works_on_day_of(calendar_can_measure(own, date) ? &own->hours : otherwise,
                                    date_seconds(date));
}

/* Whether an ordinary calendar would let `b` come so long before `a`. With no lead, only a finish
 * or a milestone has reason to lie across a break from the other end. */
static bool is_ordinary_overlap(const dated_link *link, link_gap gap)
{
    int64_t overlap = seconds_between(NULL, link->b, link->a);
    int64_t lead = -link->own->lag;
    if (calendar_week_seconds(gap.hours) < SHORTEST_WEEK)
        return false;
    if (gap.seconds < 0 && overlap <= lead * CLOCK_HOURS_PER_WORKING_HOUR + WEEKEND)
        return true;
    if (!works_on(link->from, link->a, gap.hours) || !works_on(link->to, link->b, gap.hours))
        return false;
    if (lead > 0)
        return overlap <= lead * CLOCK_HOURS_PER_PART_TIME_HOUR + SHUTDOWN;
    return overlap <= LONG_WEEKEND &&
           (link_is_to_finish(link->own->type) || is_true_milestone(link->from) ||
            is_true_milestone(link->to));
}

static bool rests_on_idle_calendar(const dated_link *link, link_gap gap)
{
    return gap.hours && runs_backward(link->a, link->b) &&
           !gap_meets_lag(seconds_between(NULL, link->a, link->b), link->own->lag) &&
           !is_ordinary_overlap(link, gap);
}

/* The stated length of a day, brought to within a quarter of what the calendar's week shows. */
static int64_t believable_day(const schedule_calendar *measure)
{
    int64_t usual = measure->is_readable ? calendar_day_seconds(&measure->hours) : 0;
    int64_t least = usual ? usual * 3 / 4 : SECONDS_PER_HOUR;
    int64_t most = usual ? usual * 5 / 4 : SECONDS_PER_DAY;
    if (measure->day_seconds < least)
        return least;
    return measure->day_seconds > most ? most : measure->day_seconds;
}

/* Whether a lag in days is met only through a length of day that cannot be believed. However long a
 * calendar's exceptions make them, working days cannot pass at twice the pace of the clock. */
static bool rests_on_day_length(const dated_link *link, link_gap gap)
{
    const schedule_calendar *measure = link_calendar(link->from, link->to);
    if (!link->own->is_in_days || link_is_on_clock(link->own, link->to) || !measure ||
        measure->day_seconds <= 0)
        return false;
    int64_t lag = link->own->lag;
    int64_t days = lag / measure->day_seconds;
    return !gap_meets_lag(gap.seconds, lag * believable_day(measure) / measure->day_seconds) ||
           (days > 1 && seconds_between(NULL, link->a, link->b) < days / 2 * SECONDS_PER_DAY);
}

static bool outlasts(schedule_dates work, const calendar *hours, int64_t lead)
{
    return date_is_valid(work.start) && date_is_valid(work.end) &&
           seconds_between(hours, work.start, work.end) > lead;
}

/* Whether the link holds only through a lead as long as the task that it overlaps, which lets the
 * two tasks lie in any order. A milestone has no length, so a lead on one is held against the
 * successor. */
static bool rests_on_long_lead(const dated_link *link, link_gap gap)
{
    int64_t lead = -link->own->lag;
    if (lead <= 0 || !runs_backward(link->a, link->b))
        return false;
    const schedule_task *task = is_true_milestone(link->from) ? link->to : link->from;
    schedule_dates known = task_latest_known_dates(task);
    schedule_dates stated = {date_or(task->start, known.start), date_or(task->end, known.end)};
    return !outlasts(known, gap.hours, lead) || !outlasts(stated, gap.hours, lead);
}

static unjudged_cause doubt_about_gap(const schedule *model, const dated_link *link, link_gap gap)
{
    bool has_calendars = link_calendar(link->from, link->to) ||
                         (model->lists_calendars && !link_is_on_clock(link->own, link->to));
    if (!gap.is_met)
        return gap.lacks_calendar && link->own->lag < 0 ? UNJUDGED_LEAD : UNJUDGED_HISTORY;
    if (gap.lacks_calendar && link->own->lag > 0 && has_calendars)
        return UNJUDGED_ON_CLOCK;
    if (rests_on_idle_calendar(link, gap))
        return UNJUDGED_IDLE_CALENDAR;
    if (rests_on_day_length(link, gap))
        return UNJUDGED_DAY_LENGTH;
    return rests_on_long_lead(link, gap) ? UNJUDGED_LONG_LEAD : NO_DOUBT;
}

/* Whether the link would be in doubt on `start` and `end`, where those differ from the actual
 * dates. People go by either pair, so the link must hold on both. */
static bool fails_on_stated_dates(const schedule *model, const dated_link *link)
{
    dated_link stated = *link;
    stated.a = date_or(link_is_from_finish(link->own->type) ? link->from->end : link->from->start,
                       link->a);
    stated.b =
        date_or(link_is_to_finish(link->own->type) ? link->to->end : link->to->start, link->b);
    if (!date_is_valid(stated.a) || !date_is_valid(stated.b) ||
        (stated.a.packed == link->a.packed && stated.b.packed == link->b.packed))
        return false;
    return doubt_about_gap(model, &stated, link_gap_of(&stated)) != NO_DOUBT;
}

static unjudged_cause doubt_about_tasks(const dated_link *link)
{
    const schedule_task *from = link->from;
    const schedule_task *to = link->to;
    if (link->own->is_external)
        return UNJUDGED_EXTERNAL;
    if (from->shares_id)
        return UNJUDGED_SHARED_ID;
    if (from->details->has_unlisted_setting || to->details->has_unlisted_setting)
        return UNJUDGED_UNLISTED;
    if (has_impossible_dates(from) || has_impossible_dates(to))
        return UNJUDGED_IMPOSSIBLE_DATES;
    return date_is_valid(link->a) ? NO_DOUBT : UNJUDGED_UNDATED;
}

unjudged_cause typed_link_doubt(const schedule *model, const dated_link *link, link_gap gap)
{
    unjudged_cause cause = doubt_about_tasks(link);
    if (cause == NO_DOUBT)
        cause = doubt_about_gap(model, link, gap);
    if (cause != NO_DOUBT)
        return cause;
    return fails_on_stated_dates(model, link) ? UNJUDGED_RIVAL_DATES : NO_DOUBT;
}

unjudged_cause plain_link_doubt(const schedule_task *from, const schedule_task *to,
                                bool demands_dates)
{
    bool has_actuals = has_actual_dates(from) || has_actual_dates(to);
    if (demands_dates && !(date_is_valid(from->end) && date_is_valid(to->start)))
        return UNJUDGED_UNDATED;
    if (demands_dates && from->shares_id)
        return UNJUDGED_SHARED_ID;
    if ((demands_dates || has_actuals) && (has_impossible_dates(from) || has_impossible_dates(to)))
        return UNJUDGED_IMPOSSIBLE_DATES;
    return has_actuals && runs_backward(task_latest_known_dates(from).end,
                                        task_latest_known_dates(to).start)
               ? UNJUDGED_RIVAL_DATES
               : NO_DOUBT;
}
