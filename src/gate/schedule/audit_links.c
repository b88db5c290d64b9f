/* Links with a type and a lag. The numbered steps are those of docs/schedules.md. */
#include "gate/schedule/audit.h"

#include "model/show.h"

static const audit_rule broken_link = {2, SEVERITY_FAIL};
enum { OUT_OF_SEQUENCE = 4, OVERRIDES_LOGIC, STALE_DATE, NOT_JUDGED };

typedef struct {
    task_date date; /* the actual one if there is one, else the forecast, else none */
    bool is_actual;
} task_end;

typedef struct task_facts {
    const value *id;
    task_end start, finish;
    const plan_project *project;
    const plan_calendar *calendar;
    int64_t remaining; /* negative if it is not given */
    bool is_skipped, is_milestone, is_resource_dependent, overrides_logic;
} task_facts;

typedef struct {
    const value *node;
    audit_place place;
    const task_facts *from, *to;
    const char *type;
    const task_end *a, *b; /* the linked ends of `from` and `to` */
    const plan_calendar *calendar;
    int64_t lag;
    bool is_elapsed;
} typed_link;

static bool has_flag(const value *node, span key)
{
    return value_is(value_get(node, key), VALUE_TRUE);
}

static task_end end_of(link_audit *links, audit_place place, const char *actual_key,
                       task_date forecast)
{
    task_date actual = task_date_under(place.node, span_of(actual_key));
    task_date_audit(links->context, place, actual_key, actual);
    if (actual.written)
        return (task_end){actual, true};
    return has_flag(place.node, SPAN("unscheduled")) ? (task_end){0} : (task_end){forecast, false};
}

static void read_facts(link_audit *links, audit_place place, const task *own, task_facts *facts)
{
    const value *node = place.node;
    const value *type = value_get(node, SPAN("type"));
    *facts = (task_facts){
        .id = own->id,
        .project = plan_project_of(&links->setting, node),
        .calendar = plan_calendar_of(&links->setting, node),
        .is_skipped = value_is_text(type, "level_of_effort") || has_flag(node, SPAN("inactive")) ||
                      (links->setting.is_p6 && value_is_text(type, "summary")),
        .is_milestone = value_is_text(type, "milestone"),
        .is_resource_dependent = has_flag(node, SPAN("resource_dependent")),
        .overrides_logic =
            has_flag(node, SPAN("manual")) || has_flag(node, SPAN("overrides_logic")),
    };
    facts->start = end_of(links, place, "actual_start", own->start);
    facts->finish = end_of(links, place, "actual_end", own->end);
    if (!seconds_of(value_get(node, SPAN("remaining_hours")), 3600, &facts->remaining))
        facts->remaining = -1;
}

static bool prepare(link_audit *links)
{
    size_t count = value_length(links->list);
    links->facts = arena_alloc(&links->context->scratch, count * sizeof *links->facts);
    if (!links->facts || !plan_setting_read(&links->setting, links->root, links->context))
        return false;
    trail to_list = {.key = SPAN("tasks")};
    for (trail to_task = {.parent = &to_list}; to_task.index < count; to_task.index++)
        read_facts(links, (audit_place){value_item_in_turn(links->list, to_task.index), &to_task},
                   &links->tasks[to_task.index], &links->facts[to_task.index]);
    return true;
}

static bool refuse(link_audit *links, const typed_link *link, const char *name, const value *found,
                   const char *expected)
{
    audit_wrong_type(links->context, link->place, name, found, expected);
    return false;
}

static bool read_type(link_audit *links, typed_link *link)
{
    static const char *const types[] = {"FS", "SS", "FF", "SF"};
    const value *type = value_get(link->node, SPAN("type"));
    link->type = value_is_absent_or_null(type) ? types[0] : NULL;
    for (size_t i = 0; value_is(type, VALUE_TEXT) && i < COUNT_OF(types); i++)
        if (span_equals_ignoring_case(value_span(type), span_of(types[i])))
            link->type = types[i];
    if (!link->type)
        return refuse(links, link, "a link's type", type, "FS, SS, FF or SF");
    link->a = link->type[0] == 'F' ? &link->from->finish : &link->from->start;
    link->b = link->type[1] == 'F' ? &link->to->finish : &link->to->start;
    return true;
}

static const plan_calendar *lag_calendar(const typed_link *link)
{
    const plan_project *project = link->to->project;
    if (project->lags == LAG_ON_PROJECT)
        return project->calendar;
    return project->lags == LAG_ON_SUCCESSOR ? link->to->calendar : link->from->calendar;
}

static bool looks_like_lag(span key)
{
    return span_equals_ignoring_case(text_prefix(key, 3), SPAN("lag")) ||
           span_equals_ignoring_case(text_prefix(key, 4), SPAN("lead"));
}

/* A lag under a name that is not read would be a lag that is not enforced. */
static bool read_lag(link_audit *links, typed_link *link)
{
    link->calendar = lag_calendar(link);
    link->is_elapsed = has_flag(link->node, SPAN("elapsed"));
    bool on_clock = link->is_elapsed || link->to->project->lags == LAG_ON_CLOCK;
    int64_t day = on_clock ? SECONDS_PER_DAY : link->calendar->day_seconds;
    for (size_t i = 0; i < value_length(link->node); i++) {
        const value *key = value_key_at(link->node, i);
        const value *lag = value_member_at(link->node, i);
        bool in_days = value_is_text(key, "lag_days");
        int64_t seconds;
        if (!looks_like_lag(value_span(key)) || lag->kind == VALUE_NULL)
            continue;
        if (!in_days && !value_is_text(key, "lag_hours"))
            return refuse(links, link, "the key of a lag", key, "lag_hours or lag_days");
        if (!seconds_of(lag, in_days ? day : 3600, &seconds))
            return refuse(links, link, "a lag", lag, "a number, within ten thousand years");
        if (seconds && link->lag)
            return refuse(links, link, "a second lag", lag, "left out");
        link->lag += seconds;
    }
    return true;
}

static void leave_unjudged(link_audit *links, const value *link, unjudged_cause cause)
{
    links->unjudged[cause]++;
    if (!links->first_unjudged)
        links->first_unjudged = link;
}

static audit_rule excuse(const link_audit *links, int number)
{
    return (audit_rule){number, links->allows_excuses ? SEVERITY_WARN : SEVERITY_FAIL};
}

static int64_t seconds_at(task_date date)
{
    return date.when.microseconds / 1000000;
}

static bool is_after_data_date(const task_facts *owner, const task_end *end)
{
    task_date data_date = owner->project->data_date;
    return end->is_actual && data_date.when.is_valid &&
           seconds_at(end->date) > seconds_at(data_date);
}

/* "starts", "finished" and so on, for the letter of a link's type. */
static const char *verb(char letter, const task_end *end)
{
    if (letter == 'S')
        return end->is_actual ? "started" : "starts";
    return end->is_actual ? "finished" : "finishes";
}

static shown date_of(const task_end *end)
{
    return value_show_bare(end->date.written);
}

/* Step 3. */
static void judge_history(link_audit *links, const typed_link *link)
{
    bool is_in_order = link->a->is_actual && seconds_at(link->a->date) <= seconds_at(link->b->date);
    if (link->lag >= 0 && !is_in_order)
        audit_report(links->context, excuse(links, OUT_OF_SEQUENCE), link->place,
                     link->b->date.written,
                     "task %s %s on %s, out of sequence: its %s predecessor %s had not %s",
                     value_show(link->to->id).text, verb(link->type[1], link->b),
                     date_of(link->b).text, link->type, value_show(link->from->id).text,
                     link->type[0] == 'S' ? "started" : "finished");
    else if (!links->allows_excuses && !link->to->project->data_date.when.is_valid)
        leave_unjudged(links, link->node, UNJUDGED_NO_DATA_DATE);
}

/* A calendar's hours are local, and say nothing about a date with a zone. */
static bool can_measure(const plan_calendar *hours, const task_end *end)
{
    return hours->is_readable && !end->date.when.has_zone;
}

/* Step 8. */
static bool is_stale(const task_facts *own)
{
    if (own->start.is_actual || own->remaining < 0 || !own->start.date.when.is_valid ||
        !own->finish.date.when.is_valid || !can_measure(own->calendar, &own->start) ||
        own->finish.date.when.has_zone)
        return false;
    int64_t difference = own->remaining - calendar_seconds_between(&own->calendar->hours,
                                                                   seconds_at(own->start.date),
                                                                   seconds_at(own->finish.date));
    return difference > 60 || difference < -60;
}

static shown hours_of(int64_t seconds)
{
    int64_t hundredths = (seconds + (seconds < 0 ? -18 : 18)) / 36;
    return decimal_show(decimal_trimmed((decimal){hundredths, -2}));
}

static void report_shortfall(link_audit *links, const typed_link *link, int64_t shortfall,
                             bool is_working_time)
{
    audit_rule rule = broken_link;
    const char *reason = "";
    if (link->to->overrides_logic) {
        rule = excuse(links, OVERRIDES_LOGIC);
        reason = "; a constraint or a manual date overrides the link";
    } else if (link->lag && (is_stale(link->from) || is_stale(link->to))) {
        rule = excuse(links, STALE_DATE);
        reason = "; the dates do not fit the durations, so schedule the project again";
    }
    audit_report(
        links->context, rule, link->place, link->b->date.written,
        "task %s %s on %s, %s %shours too early for its %s%s%s%s link from %s, which %s on "
        "%s%s",
        value_show(link->to->id).text, verb(link->type[1], link->b), date_of(link->b).text,
        hours_of(shortfall).text, is_working_time ? "working " : "", link->type,
        link->lag > 0 ? "+" : "", link->lag ? hours_of(link->lag).text : "", link->lag ? "h" : "",
        value_show(link->from->id).text, verb(link->type[0], link->a), date_of(link->a).text,
        reason);
}

/* Step 6. */
static bool milestone_is_level(const typed_link *link, int64_t a, int64_t b)
{
    const plan_calendar *own = link->from->calendar;
    return link->from->is_milestone && link->lag == 0 && can_measure(own, link->a) &&
           calendar_seconds_between(&own->hours, a, b) == 0;
}

/* Steps 4 to 7. Dates are kept to the minute and lags to a hundredth of an hour, so a lag counts in
 * whole minutes. */
static void judge_forecast(link_audit *links, const typed_link *link)
{
    bool is_capped = links->setting.is_p6 && is_after_data_date(link->from, link->a);
    int64_t a = seconds_at(is_capped ? link->from->project->data_date : link->a->date);
    int64_t b = seconds_at(link->b->date);
    bool on_clock = link->is_elapsed || link->to->project->lags == LAG_ON_CLOCK;
    bool lacks_calendar = !link->is_elapsed &&
                          (link->from->is_resource_dependent || link->to->is_resource_dependent ||
                           !(on_clock || can_measure(link->calendar, link->a)));
    bool is_working_time = !on_clock && !lacks_calendar;
    int64_t gap = is_working_time ? calendar_seconds_between(&link->calendar->hours, a, b) : b - a;
    if (gap >= link->lag - (link->lag % 60 + 60) % 60 || milestone_is_level(link, a, b)) {
        if (lacks_calendar && link->lag > 0 && link->calendar->is_named)
            leave_unjudged(links, link->node, UNJUDGED_ON_CLOCK);
    } else if (lacks_calendar && link->lag < 0) {
        leave_unjudged(links, link->node, UNJUDGED_LEAD);
    } else if (links->setting.is_ms_project && link->to->start.is_actual) {
        leave_unjudged(links, link->node, UNJUDGED_STARTED);
    } else {
        report_shortfall(links, link, link->lag - gap, is_working_time);
    }
}

static void judge(link_audit *links, const typed_link *link)
{
    moment a = link->a->date.when;
    moment b = link->b->date.when;
    if (is_after_data_date(link->from, link->a) || is_after_data_date(link->to, link->b))
        leave_unjudged(links, link->node, UNJUDGED_FUTURE_ACTUAL);
    if (a.is_valid && b.is_valid && a.has_zone != b.has_zone)
        audit_error(links->context, broken_link, link->place, link->b->date.written,
                    "only one of %s and %s has a time zone; give all dates one, or none",
                    date_of(link->a).text, date_of(link->b).text);
    else if (link->b->is_actual && b.is_valid)
        judge_history(links, link);
    else if (!a.is_valid || !b.is_valid)
        leave_unjudged(links, link->node, UNJUDGED_UNDATED);
    else
        judge_forecast(links, link);
}

void link_audit_judge(link_audit *links, audit_place place, const task *own, const value *node,
                      const task *needed)
{
    if (!needed) {
        leave_unjudged(links, node, UNJUDGED_EXTERNAL);
        return;
    }
    if (!links->facts && !links->is_out_of_memory)
        links->is_out_of_memory = !prepare(links);
    if (links->is_out_of_memory)
        return;
    typed_link link = {
        .node = node,
        .place = place,
        .from = &links->facts[needed - links->tasks],
        .to = &links->facts[own - links->tasks],
    };
    if (!read_type(links, &link) || !read_lag(links, &link))
        return;
    if (link.from->is_skipped || link.to->is_skipped)
        leave_unjudged(links, node, UNJUDGED_SKIPPED);
    else
        judge(links, &link);
}

bool link_audit_finish(link_audit *links)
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
        audit_report(links->context, excuse(links, NOT_JUDGED), (audit_place){links->root, NULL},
                     links->first_unjudged, "links that were not fully judged: %s",
                     buffer_string(text));
    return !links->is_out_of_memory;
}
