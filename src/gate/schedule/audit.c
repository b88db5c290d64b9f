#include "gate/schedule/audit.h"

#include "gate/schedule/audit_links.h"
#include "gate/schedule/export_view.h"
#include "gate/schedule/from_tree.h"
#include "gate/schedule/tree_fields.h"
#include "gate/schedule/unread_keys.h"
#include "model/show.h"

#include <inttypes.h>

enum { MAX_TASK_DAYS, EXCUSES, PAST_SEQUENCE };

static const param_spec specs[] = {
    [MAX_TASK_DAYS] = {"max_task_days", PARAM_NUMBER, .fallback = "120"},
    [EXCUSES] = {"excuses", PARAM_FLAG, .fallback = "true"},
    [PAST_SEQUENCE] = {"past_sequence", PARAM_FLAG, .fallback = "true"},
    {0},
};

static const audit_rule unknown_dependency = {1, SEVERITY_FAIL};
static const audit_rule starts_too_early = {2, SEVERITY_FAIL};
static const audit_rule too_long = {3, SEVERITY_WARN};

typedef struct {
    audit *context;
    const param *params;
    schedule *model;
    link_audit links;
    bool has_details, has_audited_details, is_out_of_memory;
} schedule_audit;

static void report_flaw(audit *context, audit_place place, schedule_flaw flaw)
{
    audit_wrong_type(context, place, flaw.name, flaw.found, flaw.expected);
}

static void audit_date(audit *context, audit_place place, const char *key, schedule_date date)
{
    if (date_form_of(date) == DATE_MALFORMED)
        report_flaw(context, place, flaw_of_date(key, value_get(place.node, span_of(key))));
}

static void report_setting_flaw(audit *context, const schedule_flaw *flaw)
{
    if (!flaw->list) {
        report_flaw(context, (audit_place){context->root, NULL}, *flaw);
        return;
    }
    trail to_list = {.key = span_of(flaw->list)};
    trail to_entry = {.parent = &to_list, .index = flaw->index};
    const value *entry = value_item(value_get(context->root, to_list.key), flaw->index);
    report_flaw(context, (audit_place){entry, &to_entry}, *flaw);
}

typedef void (*task_auditor)(schedule_audit *in, audit_place place, const schedule_task *task);

static inline void audit_each_task(schedule_audit *in, task_auditor audit_one)
{
    trail to_list = {.key = SPAN("tasks")};
    trail to_task = {.parent = &to_list};
    for (size_t i = 0; i < in->model->task_count; i++) {
        const schedule_task *task = &in->model->tasks[i];
        if (!task->node)
            continue;
        audit_one(in, (audit_place){task->node, &to_task}, task);
        to_task.index++;
    }
}

static void audit_actual_dates(schedule_audit *in, audit_place place, const schedule_task *task)
{
    audit_date(in->context, place, "actual_start", task->details->actual.start);
    audit_date(in->context, place, "actual_end", task->details->actual.end);
}

/* Imports the tasks' details, unless that has been done. Returns false when memory runs out. */
static bool import_details(schedule_audit *in)
{
    audit *context = in->context;
    if (!in->has_details)
        in->is_out_of_memory =
            !schedule_details_from_tree(in->model, context->root, &context->work);
    in->has_details = true;
    return !in->is_out_of_memory;
}

/* Calendars, projects and the form of actual dates matter only to typed links, so they are audited
 * at the first of those. A schedule of plain links may use their keys for anything. */
static void audit_details(schedule_audit *in)
{
    audit *context = in->context;
    in->has_audited_details = true;
    if (!import_details(in))
        return;
    for (const schedule_flaw *flaw = in->model->first_flaw; flaw; flaw = flaw->next)
        report_setting_flaw(context, flaw);
    audit_each_task(in, audit_actual_dates);
}

static void audit_typed_link(schedule_audit *in, audit_place place, const schedule_task *task,
                             const schedule_link *link)
{
    bool has_predecessor = link_predecessor(in->model, link) != NULL;
    if (has_predecessor && !in->has_audited_details)
        audit_details(in);
    if (in->is_out_of_memory)
        return;
    if (has_predecessor && link->form == LINK_FLAWED)
        report_flaw(in->context, place, *link->flaw);
    else
        link_audit_judge(&in->links, place, task, link);
}

/* Whether the start of one task and the end of another, or of the same, can be compared. Gives an
 * error for `rule` if the dates are there but cannot be. */
static bool can_compare(audit *context, audit_rule rule, audit_place place,
                        const schedule_task *starting, const schedule_task *ending)
{
    if (!date_is_valid(starting->start) || !date_is_valid(ending->end))
        return false;
    if (date_has_zone(starting->start) == date_has_zone(ending->end))
        return true;
    const value *start = task_origin(starting, "start");
    const value *end = task_origin(ending, "end");
    audit_error(context, rule, place, date_has_zone(starting->start) ? end : start,
                "only one of start=%s and end=%s has a time zone; give all dates one, or none",
                value_show_bare(start).text, value_show_bare(end).text);
    return false;
}

/* Looks again at a plain link whose dates show no fault, if a task has actual dates or the policy
 * allows no excuses. */
static void doubt_plain_link(schedule_audit *in, const schedule_task *task,
                             const schedule_link *link, const schedule_task *needed)
{
    bool has_actuals = task->has_actual_keys || needed->has_actual_keys;
    if (has_actuals ? import_details(in) : !in->params[EXCUSES].flag && !in->is_out_of_memory)
        link_audit_doubt_plain(&in->links, needed, task, link);
}

static void audit_plain_link(schedule_audit *in, audit_place place, const schedule_task *task,
                             const schedule_link *link, const schedule_task *needed)
{
    audit *context = in->context;
    if (!can_compare(context, starts_too_early, place, task, needed) ||
        date_moment(task->start).microseconds >= date_moment(needed->end).microseconds) {
        doubt_plain_link(in, task, link, needed);
        return;
    }
    const value *start = task_origin(task, "start");
    audit_report(context, starts_too_early, place, start,
                 "task %s starts on %s, but needs %s, which ends on %s",
                 audit_name(context, task->node, task->id).text,
                 wording_date(context->plain, start).text,
                 audit_name(context, needed->node, link_origin(task, link)).text,
                 wording_date(context->plain, task_origin(needed, "end")).text);
}

static void report_empty_id(audit *context, audit_place place, const char *name, const value *id)
{
    errata_note(&context->errata, ERRATUM_SCHEDULE_BLANKS);
    audit_wrong_type(context, place, name, id, "a number, or text that is not blank");
}

static void audit_link(schedule_audit *in, audit_place place, const schedule_task *task,
                       const schedule_link *link)
{
    audit *context = in->context;
    const value *entry = link_origin(task, link);
    const schedule_task *needed = link_predecessor(in->model, link);
    context->stream->link = entry;
    if (link->form == LINK_WITHOUT_ID)
        audit_wrong_type(context, place, "an entry of depends_on", entry,
                         entry->kind == VALUE_OBJECT ? "an object with a task's id under id"
                                                     : "a task's id");
    else if (!needed && value_is_empty(link_id(entry)))
        report_empty_id(context, place, "an id in depends_on", link_id(entry));
    else if (!needed && !link->is_external)
        audit_report(
            context, unknown_dependency, place, entry, "task %s depends on unknown task %s%s",
            audit_name(context, task->node, task->id).text, value_show(link_id(entry)).text,
            wording_advice(context->plain, "; correct or remove the link"));
    else if (link->form == LINK_PLAIN)
        audit_plain_link(in, place, task, link, needed);
    else
        audit_typed_link(in, place, task, link);
    context->stream->link = NULL;
}

static void audit_length(schedule_audit *in, audit_place place, const schedule_task *task)
{
    if (!can_compare(in->context, too_long, place, task, task))
        return;
    /* A summary or a level of effort is as long as the work that it spans, so it is excused. Any
     * task can claim to be one, which is why a policy may allow no excuses. */
    bool stands_for_others = task_spans_others(task);
    const param *limit = &in->params[MAX_TASK_DAYS];
    int64_t days = moment_days_between(date_moment(task->start), date_moment(task->end));
    if ((stands_for_others && in->params[EXCUSES].flag) ||
        decimal_compare(decimal_of(days), limit->number) <= 0)
        return;
    if (stands_for_others)
        errata_note(&in->context->errata, ERRATUM_EXCUSED_LINK);
    audit_report(in->context, too_long, place, task_origin(task, "end"),
                 "task %s lasts %" PRId64 " days, more than the limit of %s%s",
                 audit_name(in->context, task->node, task->id).text, days,
                 value_show(limit->given).text, wording_advice(in->context->plain, "; split it"));
}

static void audit_task(schedule_audit *in, audit_place place, const schedule_task *task)
{
    if (task->is_malformed)
        audit_wrong_type(in->context, place, "this task", task->node, "an object");
    if (task->has_malformed_id)
        audit_wrong_type(in->context, place, "id", task->id, "text or a number");
    if (task->has_empty_id)
        report_empty_id(in->context, place, "id", task->id);
    audit_date(in->context, place, "start", task->start);
    audit_date(in->context, place, "end", task->end);
    if (task->has_malformed_links)
        audit_wrong_type(in->context, place, "depends_on", task_origin(task, "depends_on"),
                         "a list of ids");
    for (size_t i = 0; i < task->link_count; i++)
        audit_link(in, place, task, &task->links[i]);
    audit_length(in, place, task);
}

/* Gets the model to audit: a view of an export's own, or one imported from the tree. Only the
 * latter fills `index`. */
static bool take_model(audit *context, const value *list, schedule *model, task_index *index)
{
    const schedule *exported = context->document->schedule;
    if (exported)
        return export_view(model, exported, context->root, &context->scratch);
    *model = (schedule){.pool = &context->scratch, .errata = &context->errata};
    return schedule_from_tree(model, list, index, &context->work);
}

static bool run(const value *root, const param *params, audit *context)
{
    const value *list = audit_list(context, root, "tasks");
    if (!list)
        return true;
    schedule model;
    task_index index;
    if (!take_model(context, list, &model, &index))
        return false;
    bool is_export = context->document->schedule != NULL;
    schedule_audit in = {context, params, .model = &model, .has_details = is_export};
    in.links = (link_audit){context, &model, .allows_excuses = params[EXCUSES].flag,
                            .skips_past_sequence = !params[PAST_SEQUENCE].flag};
    audit_each_task(&in, audit_task);
    link_audit_finish(&in.links);
    return !in.is_out_of_memory &&
           (is_export || audit_unread_keys(context, &model, &index, params[EXCUSES].flag));
}

const auditor_spec schedule_auditor = {
    .name = "audit_schedule",
    .domain = "schedule",
    .summary = "dependencies exist and end in time; no task is too long",
    .id_prefix = "AUD-SCH",
    .all_clear = "every dependency exists and ends in time, and no task is too long",
    .params = specs,
    .example = "{\"tasks\": [{\"id\": \"B\", \"start\": \"2027-03-01\", \"end\": \"2027-03-05\", "
               "\"depends_on\": [\"A\"]}]}",
    .run = run,
};
