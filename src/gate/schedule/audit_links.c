/* The numbered steps are those of docs/schedules.md. */
#include "gate/schedule/audit_links.h"

#include "base/decimal.h"
#include "gate/schedule/words.h"
#include "model/show.h"

static const audit_rule broken_link = {2, SEVERITY_FAIL};
enum { OUT_OF_SEQUENCE = 4, OVERRIDES_LOGIC, STALE_DATE, NOT_JUDGED };

/* The start or the finish of a task. */
typedef struct {
    const schedule_task *task;
    schedule_date date; /* the actual one if there is one, else the forecast, else none */
    bool is_finish, is_actual;
} task_end;

/* A link while it is judged. It joins the end `a` of its predecessor to `b` of its successor. */
typedef struct {
    const schedule_link *own;
    audit_place place;
    task_end a, b;
} judged_link;

/* Step 1. */
static bool is_skipped(const schedule *model, const schedule_task *task)
{
    return task->kind == KIND_LEVEL_OF_EFFORT || task->details->is_inactive ||
           (task->kind == KIND_SUMMARY && model->program == PROGRAM_P6);
}

/* Step 2. */
static task_end end_of(const schedule_task *task, bool is_finish)
{
    const task_details *details = task->details;
    schedule_date actual = is_finish ? details->actual.end : details->actual.start;
    schedule_date current = is_finish ? task->end : task->start;
    schedule_date forecast = details->is_unscheduled ? (schedule_date){0} : current;
    return (task_end){task, date_or(actual, forecast), is_finish, date_is_given(actual)};
}

static const value *origin_of(const task_end *end)
{
    if (end->is_actual)
        return task_origin(end->task, end->is_finish ? "actual_end" : "actual_start");
    return task_origin(end->task, end->is_finish ? "end" : "start");
}

static shown show_date(const task_end *end)
{
    return value_show_bare(origin_of(end));
}

static const char *verb(const task_end *end)
{
    if (end->is_finish)
        return end->is_actual ? "finished" : "finishes";
    return end->is_actual ? "started" : "starts";
}

static void leave_unjudged(link_audit *links, const schedule_task *to, const schedule_link *link,
                           unjudged_cause cause)
{
    links->unjudged[cause]++;
    if (!links->first_unjudged)
        links->first_unjudged = link_origin(to, link);
}

static audit_rule excuse(const link_audit *links, int number)
{
    return (audit_rule){number, links->allows_excuses ? SEVERITY_WARN : SEVERITY_FAIL};
}

static schedule_date data_date_of(const task_end *end)
{
    return end->task->details->project->data_date;
}

static bool is_after_data_date(const task_end *end)
{
    return end->is_actual && date_is_valid(data_date_of(end)) &&
           date_seconds(end->date) > date_seconds(data_date_of(end));
}

/* Step 3. */
static void judge_history(link_audit *links, const judged_link *link)
{
    const task_end *a = &link->a;
    const task_end *b = &link->b;
    bool is_in_order = a->is_actual && date_seconds(a->date) <= date_seconds(b->date);
    if (link->own->lag >= 0 && !is_in_order)
        audit_report(links->context, excuse(links, OUT_OF_SEQUENCE), link->place, origin_of(b),
                     "task %s %s on %s, out of sequence: its %s predecessor %s had not %s",
                     value_show(b->task->id).text, verb(b), show_date(b).text,
                     link_type_words[link->own->type], value_show(a->task->id).text,
                     a->is_finish ? "finished" : "started");
    else if (!links->allows_excuses && !date_is_valid(data_date_of(b)))
        leave_unjudged(links, b->task, link->own, UNJUDGED_NO_DATA_DATE);
}

/* A calendar's hours are local, and say nothing about a date with a zone. */
static bool can_measure(const schedule_calendar *measure, schedule_date date)
{
    return measure && measure->is_readable && date_form_of(date) == DATE_LOCAL;
}

/* Step 8. An elapsed duration is not working time, so the dates need not fit it. */
static bool is_stale(const schedule_task *task)
{
    const task_details *own = task->details;
    task_end start = end_of(task, false);
    task_end finish = end_of(task, true);
    if (start.is_actual || own->is_elapsed || own->remaining < 0 ||
        own->remaining > SCHEDULE_LONGEST || !can_measure(own->calendar, start.date) ||
        !can_measure(own->calendar, finish.date))
        return false;
    int64_t worked = calendar_seconds_between(&own->calendar->hours, date_seconds(start.date),
                                              date_seconds(finish.date));
    return own->remaining - worked > 60 || own->remaining - worked < -60;
}

static shown hours_of(int64_t seconds)
{
    int64_t hundredths = (seconds + (seconds < 0 ? -18 : 18)) / 36;
    return decimal_show(decimal_trimmed((decimal){hundredths, -2}));
}

static void report_shortfall(link_audit *links, const judged_link *link, int64_t shortfall,
                             bool is_working_time)
{
    const schedule_task *from = link->a.task;
    const schedule_task *to = link->b.task;
    int64_t lag = link->own->lag;
    audit_rule rule = broken_link;
    const char *reason = "";
    if (to->details->is_manual || to->details->overrides_logic) {
        rule = excuse(links, OVERRIDES_LOGIC);
        reason = "; a constraint or a manual date overrides the link";
    } else if (lag && (is_stale(from) || is_stale(to))) {
        rule = excuse(links, STALE_DATE);
        reason = "; the dates do not fit the durations, so schedule the project again";
    }
    audit_report(
        links->context, rule, link->place, origin_of(&link->b),
        "task %s %s on %s, %s %shours too early for its %s%s%s%s link from %s, which %s on "
        "%s%s",
        value_show(to->id).text, verb(&link->b), show_date(&link->b).text, hours_of(shortfall).text,
        is_working_time ? "working " : "", link_type_words[link->own->type], lag > 0 ? "+" : "",
        lag ? hours_of(lag).text : "", lag ? "h" : "", value_show(from->id).text, verb(&link->a),
        show_date(&link->a).text, reason);
}

/* Step 6. */
static bool milestone_is_level(const judged_link *link, int64_t a, int64_t b)
{
    const schedule_calendar *own = link->a.task->details->calendar;
    return link->a.task->kind == KIND_MILESTONE && link->own->lag == 0 &&
           can_measure(own, link->a.date) && calendar_seconds_between(&own->hours, a, b) == 0;
}

/* Steps 4 to 7. Dates are kept to the minute and lags to a hundredth of an hour, so a lag counts in
 * whole minutes. */
static void judge_forecast(link_audit *links, const judged_link *link)
{
    const schedule_task *from = link->a.task;
    const schedule_task *to = link->b.task;
    const schedule_calendar *measure = link_calendar(from, to);
    bool is_capped = links->model->program == PROGRAM_P6 && is_after_data_date(&link->a);
    int64_t a = date_seconds(is_capped ? data_date_of(&link->a) : link->a.date);
    int64_t b = date_seconds(link->b.date);
    int64_t lag = link->own->lag;
    bool on_clock = link_is_on_clock(link->own, to);
    bool lacks_calendar =
        !link->own->is_elapsed &&
        (from->details->is_resource_dependent || to->details->is_resource_dependent ||
         !(on_clock || can_measure(measure, link->a.date)));
    bool is_working_time = !on_clock && !lacks_calendar;
    int64_t gap = is_working_time ? calendar_seconds_between(&measure->hours, a, b) : b - a;
    if (gap >= lag - (lag % 60 + 60) % 60 || milestone_is_level(link, a, b)) {
        if (lacks_calendar && lag > 0 && measure)
            leave_unjudged(links, to, link->own, UNJUDGED_ON_CLOCK);
    } else if (lacks_calendar && lag < 0) {
        leave_unjudged(links, to, link->own, UNJUDGED_LEAD);
    } else if (links->model->program == PROGRAM_MS_PROJECT &&
               date_is_given(to->details->actual.start)) {
        leave_unjudged(links, to, link->own, UNJUDGED_STARTED);
    } else {
        report_shortfall(links, link, lag - gap, is_working_time);
    }
}

static void judge(link_audit *links, const judged_link *link)
{
    const task_end *a = &link->a;
    const task_end *b = &link->b;
    bool has_dates = date_is_valid(a->date) && date_is_valid(b->date);
    if (is_after_data_date(a) || is_after_data_date(b))
        leave_unjudged(links, b->task, link->own, UNJUDGED_FUTURE_ACTUAL);
    if (has_dates && date_has_zone(a->date) != date_has_zone(b->date))
        audit_error(links->context, broken_link, link->place, origin_of(b),
                    "only one of %s and %s has a time zone; give all dates one, or none",
                    show_date(a).text, show_date(b).text);
    else if (b->is_actual && date_is_valid(b->date))
        judge_history(links, link);
    else if (!has_dates)
        leave_unjudged(links, b->task, link->own, UNJUDGED_UNDATED);
    else
        judge_forecast(links, link);
}

void link_audit_judge(link_audit *links, audit_place place, const schedule_task *to,
                      const schedule_link *link)
{
    const schedule_task *from = link_predecessor(links->model, link);
    if (!from)
        leave_unjudged(links, to, link, UNJUDGED_EXTERNAL);
    else if (is_skipped(links->model, from) || is_skipped(links->model, to))
        leave_unjudged(links, to, link, UNJUDGED_SKIPPED);
    else
        judge(links, &(judged_link){link, place, end_of(from, link_is_from_finish(link)),
                                    end_of(to, link_is_to_finish(link))});
}

void link_audit_finish(link_audit *links)
{
    static const char *const causes[UNJUDGED_CAUSES] = {
        [UNJUDGED_SKIPPED] = "on a level-of-effort, WBS summary or inactive task",
        [UNJUDGED_EXTERNAL] = "from another project",
        [UNJUDGED_UNDATED] = "without scheduled dates",
        [UNJUDGED_LEAD] = "with a lead and no calendar to measure it on",
        [UNJUDGED_ON_CLOCK] = "with a lag that only the clock could measure",
        [UNJUDGED_STARTED] = "not met by a task that has started",
        [UNJUDGED_FUTURE_ACTUAL] = "on an actual date after the data date",
        [UNJUDGED_NO_DATA_DATE] = "on an actual date, with no data_date",
    };
    buffer *text = &links->context->work;
    buffer_clear(text);
    for (size_t i = 0; i < UNJUDGED_CAUSES; i++)
        if (links->unjudged[i])
            buffer_printf(text, "%s%zu %s", text->length ? "; " : "", links->unjudged[i],
                          causes[i]);
    if (links->first_unjudged)
        audit_report(links->context, excuse(links, NOT_JUDGED),
                     (audit_place){links->context->root, NULL}, links->first_unjudged,
                     "links that were not fully judged: %s", buffer_string(text));
}
