/* The link rule. The numbered steps are those under "When is a link broken?" in
 * docs/reference/schedules.md. */
#include "gate/schedule/audit_links.h"

#include "base/decimal.h"
#include "gate/schedule/lag_words.h"
#include "gate/schedule/link_doubts.h"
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

/* Whether the links of a task are not judged at all (step 1). */
static bool is_skipped(const schedule *model, const schedule_task *task)
{
    return task->kind == KIND_LEVEL_OF_EFFORT || task->details->is_inactive ||
           (task->kind == KIND_SUMMARY && model->program == PROGRAM_P6);
}

/* Picks the date of a task's start or finish (step 2). */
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

static shown show_date(const link_audit *links, const task_end *end)
{
    return wording_date(links->context->plain, origin_of(end));
}

static phrase task_name(const link_audit *links, const schedule_task *task)
{
    return audit_name(links->context, task->node, task->id);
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

static void leave_in_doubt(link_audit *links, const schedule_task *to, const schedule_link *link,
                           unjudged_cause cause)
{
    if (cause == NO_DOUBT)
        return;
    errata_note(&links->context->errata, ERRATUM_EXCUSED_LINK);
    leave_unjudged(links, to, link, cause);
}

static audit_rule excuse(const link_audit *links, int number)
{
    return excusable_rule(number, links->allows_excuses);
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

static dated_link dates_of(const judged_link *link)
{
    return (dated_link){link->own, link->a.task, link->b.task, link->a.date, link->b.date};
}

/* Counts a link that seems to hold as not judged, if there is a reason to doubt it (step 9). A link
 * on an actual date after the data date has been counted already. */
static void look_again(link_audit *links, const judged_link *link, link_gap gap)
{
    dated_link dated = dates_of(link);
    if (!is_after_data_date(&link->a) && !is_after_data_date(&link->b))
        leave_in_doubt(links, dated.to, link->own, typed_link_doubt(links->model, &dated, gap));
}

/* Judges a link whose successor's date is an actual one, and so can only be out of sequence (step
 * 3). */
static void judge_history(link_audit *links, const judged_link *link)
{
    const task_end *a = &link->a;
    const task_end *b = &link->b;
    bool is_in_order = a->is_actual && date_seconds(a->date) <= date_seconds(b->date);
    dated_link dated = dates_of(link);
    bool is_out_of_sequence = link->own->lag >= 0 && !is_in_order;
    if (is_out_of_sequence && links->skips_past_sequence && links->allows_excuses &&
        b->task->details->status == TASK_COMPLETE)
        return;
    if (is_out_of_sequence)
        audit_report(links->context, excuse(links, OUT_OF_SEQUENCE), link->place, origin_of(b),
                     "task %s %s on %s, out of sequence: its %s predecessor %s had not %s",
                     task_name(links, b->task).text, verb(b), show_date(links, b).text,
                     link_type_words[link->own->type], task_name(links, a->task).text,
                     a->is_finish ? "finished" : "started");
    else if (!links->allows_excuses && !date_is_valid(data_date_of(b)))
        leave_unjudged(links, b->task, link->own, UNJUDGED_NO_DATA_DATE);
    else
        look_again(links, link, date_is_valid(a->date) ? link_gap_of(&dated) : (link_gap){0});
}

/* Whether a task's dates do not fit its remaining duration (step 8). An elapsed duration is not
 * working time, so the dates need not fit that. */
static bool is_stale(const schedule_task *task)
{
    const task_details *own = task->details;
    task_end start = end_of(task, false);
    task_end finish = end_of(task, true);
    if (start.is_actual || own->is_elapsed || own->remaining < 0 ||
        own->remaining > SCHEDULE_LONGEST || !calendar_can_measure(own->calendar, start.date) ||
        !calendar_can_measure(own->calendar, finish.date))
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

/* "SS link with a lag of 3 working days", or without plain words "SS+24h link". */
static const char *link_words(const link_audit *links, const judged_link *link)
{
    buffer *words = &links->context->work;
    int64_t lag = link->own->lag;
    buffer_clear(words);
    buffer_add_string(words, link_type_words[link->own->type]);
    if (lag && !links->context->plain)
        buffer_printf(words, "%s%sh", lag > 0 ? "+" : "", hours_of(lag).text);
    buffer_add_string(words, " link");
    if (links->context->plain)
        lag_add_clause(words, lag_of_link(links->model, link->b.task, link->own));
    return buffer_string(words);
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
    audit_report(links->context, rule, link->place, origin_of(&link->b),
                 "task %s %s on %s, %s %shours too early for its %s from %s, which %s on %s%s",
                 task_name(links, to).text, verb(&link->b), show_date(links, &link->b).text,
                 hours_of(shortfall).text, is_working_time ? "working " : "",
                 link_words(links, link), task_name(links, from).text, verb(&link->a),
                 show_date(links, &link->a).text, reason);
}

/* The data date, in place of an actual date after it (step 4). It keeps the form of the actual
 * date, which decides whether a calendar can measure from it. */
static schedule_date capped_date(const task_end *end)
{
    moment cap = date_moment(data_date_of(end));
    cap.has_zone = date_has_zone(end->date);
    return date_from_moment(cap);
}

/* Judges a link whose successor's date is a forecast (steps 4 to 7). */
static void judge_forecast(link_audit *links, const judged_link *link)
{
    dated_link dated = dates_of(link);
    const schedule_task *to = dated.to;
    if (links->model->program == PROGRAM_P6 && is_after_data_date(&link->a))
        dated.a = capped_date(&link->a);
    link_gap gap = link_gap_of(&dated);
    int64_t lag = link->own->lag;
    if (gap.is_met && gap.lacks_calendar && lag > 0 && link_calendar(dated.from, to))
        leave_unjudged(links, to, link->own, UNJUDGED_ON_CLOCK);
    else if (gap.is_met)
        look_again(links, link, gap);
    else if (gap.lacks_calendar && lag < 0)
        leave_unjudged(links, to, link->own, UNJUDGED_LEAD);
    else if (links->model->program == PROGRAM_MS_PROJECT &&
             date_is_given(to->details->actual.start))
        leave_unjudged(links, to, link->own, UNJUDGED_STARTED);
    else
        report_shortfall(links, link, lag - gap.seconds, gap.hours != NULL);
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
                    show_date(links, a).text, show_date(links, b).text);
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
        judge(links, &(judged_link){link, place, end_of(from, link_is_from_finish(link->type)),
                                    end_of(to, link_is_to_finish(link->type))});
}

void link_audit_doubt_plain(link_audit *links, const schedule_task *from, const schedule_task *to,
                            const schedule_link *link)
{
    leave_in_doubt(links, to, link, plain_link_doubt(from, to, !links->allows_excuses));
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
        [UNJUDGED_SHARED_ID] = "from an id that several tasks have",
        [UNJUDGED_UNLISTED] = "on a task whose calendar or project is not listed",
        [UNJUDGED_IMPOSSIBLE_DATES] = "on a task whose dates run backward or belie its status",
        [UNJUDGED_RIVAL_DATES] = "met by the actual dates or by start and end, but not by both",
        [UNJUDGED_HISTORY] = "with a lag or a lead that recorded work did not keep",
        [UNJUDGED_IDLE_CALENDAR] = "on tasks that overlap with little or no working time",
        [UNJUDGED_DAY_LENGTH] = "with lag_days, where hours_per_day does not fit the calendar",
        [UNJUDGED_LONG_LEAD] = "with a lead as long as the task that it overlaps",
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
                     "links that were not fully judged: %s%s", buffer_string(text),
                     wording_advice(links->context->plain, "; check them by hand"));
}
