#include "gate/schedule/audit.h"
#include "model/show.h"

#include <inttypes.h>

enum { MAX_TASK_DAYS, EXCUSES };

static const param_spec specs[] = {
    [MAX_TASK_DAYS] = {"max_task_days", PARAM_NUMBER, .fallback = "120"},
    [EXCUSES] = {"excuses", PARAM_FLAG, .fallback = "true"},
    {0},
};

static const audit_rule unknown_dependency = {1, SEVERITY_FAIL};
static const audit_rule starts_too_early = {2, SEVERITY_FAIL};
static const audit_rule too_long = {3, SEVERITY_WARN};

typedef struct {
    audit *context;
    const param *params;
    id_index by_id;
    bool ids_repeat;
    link_audit typed_links;
} schedule;

static void read_task(const schedule *plan, const value *item, task *own)
{
    *own = (task){
        .id = value_get(item, SPAN("id")),
        .links = value_get(item, SPAN("depends_on")),
        .start = task_date_under(item, SPAN("start")),
        .end = task_date_under(item, SPAN("end")),
    };
    size_t count = value_is(own->links, VALUE_LIST) ? value_length(own->links) : 0;
    for (size_t i = 0; i < count && i < REMEMBERED_LINKS; i++)
        own->earlier[i] = id_index_get(&plan->by_id, link_id(value_item(own->links, i)));
}

static bool index_tasks(schedule *plan, const value *list, task *tasks)
{
    if (!hash_map_init(&plan->by_id.by_text, &plan->context->scratch, value_length(list)))
        return false;
    for (size_t i = 0; i < value_length(list); i++) {
        read_task(plan, value_item_in_turn(list, i), &tasks[i]);
        if (!value_is_id(tasks[i].id))
            continue;
        const void **slot = id_index_slot(&plan->by_id, tasks[i].id);
        if (!slot)
            return false;
        const task *before = *slot;
        plan->ids_repeat |= before != NULL;
        if (before)
            tasks[i].namesake = before->id->kind == tasks[i].id->kind ? before->namesake : before;
        *slot = &tasks[i]; /* where ids repeat, the last task's dates count */
    }
    return true;
}

static const task *find_needed(const schedule *plan, const task *own, size_t link)
{
    if (link < REMEMBERED_LINKS && own->earlier[link] && !plan->ids_repeat)
        return own->earlier[link];
    /* `unique` lets the ids 1 and "1" stand together, so neither may hide the other's dates. */
    const value *id = link_id(value_item(own->links, link));
    const task *last = id_index_get(&plan->by_id, id);
    return last && last->namesake && last->id->kind != id->kind ? last->namesake : last;
}

static void audit_types(schedule *plan, audit_place place, const task *own)
{
    if (own->id && value_is_container(own->id))
        audit_wrong_type(plan->context, place, "id", own->id, "text or a number");
    task_date_audit(plan->context, place, "start", own->start);
    task_date_audit(plan->context, place, "end", own->end);
}

/* Gives an error for `rule` if the dates are there but cannot be compared. */
static bool can_compare(schedule *plan, audit_rule rule, audit_place place, const task_date *start,
                        const task_date *end)
{
    if (!start->when.is_valid || !end->when.is_valid)
        return false;
    if (start->when.has_zone == end->when.has_zone)
        return true;
    audit_error(plan->context, rule, place, start->when.has_zone ? end->written : start->written,
                "only one of start=%s and end=%s has a time zone; give all dates one, or none",
                value_show_bare(start->written).text, value_show_bare(end->written).text);
    return false;
}

static void audit_dependency(schedule *plan, audit_place place, const task *own, size_t index)
{
    const value *link = value_item(own->links, index);
    const task *needed = find_needed(plan, own, index);
    const value *id = link_id(link);
    plan->context->stream->link = link;
    if (!id || value_is_container(id))
        audit_wrong_type(plan->context, place, "an entry of depends_on", link,
                         id == link ? "a task's id" : "an object with a task's id under id");
    else if (id != link && (needed || value_is(value_get(link, SPAN("external")), VALUE_TRUE)))
        link_audit_judge(&plan->typed_links, place, own, link, needed);
    else if (!needed)
        audit_report(plan->context, unknown_dependency, place, link,
                     "task %s depends on unknown task %s", value_show(own->id).text,
                     value_show(id).text);
    else if (can_compare(plan, starts_too_early, place, &own->start, &needed->end) &&
             own->start.when.microseconds < needed->end.when.microseconds)
        audit_report(plan->context, starts_too_early, place, own->start.written,
                     "task %s starts on %s, but needs %s, which ends on %s",
                     value_show(own->id).text, value_show_bare(own->start.written).text,
                     value_show(link).text, value_show_bare(needed->end.written).text);
    plan->context->stream->link = NULL;
}

static void audit_dependencies(schedule *plan, audit_place place, const task *own)
{
    const value *links = own->links;
    if (value_is(links, VALUE_LIST))
        for (size_t i = 0; i < value_length(links); i++)
            audit_dependency(plan, place, own, i);
    else if (!value_is_absent_or_null(links))
        audit_wrong_type(plan->context, place, "depends_on", links, "a list of ids");
}

/* These last as long as the work that they stand for. */
static bool spans_other_tasks(const value *item)
{
    const value *type = value_get(item, SPAN("type"));
    return value_is_text(type, "summary") || value_is_text(type, "level_of_effort");
}

static void audit_length(schedule *plan, audit_place place, const task *own)
{
    if (!can_compare(plan, too_long, place, &own->start, &own->end))
        return;
    const param *limit = &plan->params[MAX_TASK_DAYS];
    int64_t days = moment_days_between(own->start.when, own->end.when);
    if (decimal_compare(decimal_of(days), limit->number) > 0 && !spans_other_tasks(place.node))
        audit_report(plan->context, too_long, place, own->end.written,
                     "task %s lasts %" PRId64 " days, more than the limit of %s",
                     value_show(own->id).text, days, value_show(limit->given).text);
}

static bool run(const value *root, const param *params, audit *context)
{
    const value *list = audit_list(context, root, "tasks");
    if (!list)
        return true;
    schedule plan = {.context = context, .params = params, .by_id.work = &context->work};
    task *tasks = arena_alloc(&context->scratch, value_length(list) * sizeof *tasks);
    if (!tasks || !index_tasks(&plan, list, tasks))
        return false;
    plan.typed_links = (link_audit){
        .context = context,
        .root = root,
        .list = list,
        .tasks = tasks,
        .allows_excuses = params[EXCUSES].flag,
    };
    trail to_list = {.key = SPAN("tasks")};
    for (trail to_task = {.parent = &to_list}; to_task.index < value_length(list);
         to_task.index++) {
        audit_place place = {value_item_in_turn(list, to_task.index), &to_task};
        if (place.node->kind != VALUE_OBJECT)
            audit_wrong_type(context, place, "this task", place.node, "an object");
        audit_types(&plan, place, &tasks[to_task.index]);
        audit_dependencies(&plan, place, &tasks[to_task.index]);
        audit_length(&plan, place, &tasks[to_task.index]);
    }
    return link_audit_finish(&plan.typed_links);
}

const auditor_spec schedule_auditor = {
    .name = "audit_schedule",
    .domain = "schedule",
    .summary = "dependencies exist and end in time; no task is too long",
    .id_prefix = "AUD-SCH",
    .all_clear = "every dependency exists and ends in time, and no task is too long",
    .params = specs,
    .run = run,
};
