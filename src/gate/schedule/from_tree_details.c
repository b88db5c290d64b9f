/* The details of the tasks in a tree, and the types and lags of their links. */
#include "gate/schedule/from_tree.h"

#include "base/pieces.h"
#include "gate/schedule/from_tree_setting.h"
#include "gate/schedule/tree_fields.h"
#include "gate/schedule/words.h"

static void read_lengths(const value *node, task_details *details)
{
    int64_t day = task_day_seconds(details);
    details->duration = tree_seconds(value_get(node, SPAN("duration_days")), day);
    details->remaining = tree_seconds(value_get(node, SPAN("remaining_hours")), SECONDS_PER_HOUR);
    details->total_float = tree_seconds(value_get(node, SPAN("total_float_days")), day);
}

static void read_constraints(const value *node, task_details *details)
{
    for (size_t i = 0; i < CONSTRAINTS_PER_TASK; i++) {
        const value *kind = value_get(node, span_of(constraint_keys[i].kind));
        if (value_is_absent_or_null(kind))
            continue;
        details->constraint_kinds[i] =
            (constraint_kind)word_index(kind, constraint_words, CONSTRAINT_UNKNOWN);
        details->constraint_dates[i] = tree_date(node, span_of(constraint_keys[i].date));
    }
}

static void read_details(const tree_setting *setting, const value *node, task_details *details)
{
    *details = (task_details){
        .project = tree_setting_project(setting, node),
        .actual = {tree_date(node, SPAN("actual_start")), tree_date(node, SPAN("actual_end"))},
        .baseline = {tree_date(node, SPAN("baseline_start")),
                     tree_date(node, SPAN("baseline_end"))},
        .is_unscheduled = tree_flag(node, SPAN("unscheduled")),
        .is_inactive = tree_flag(node, SPAN("inactive")),
        .is_manual = tree_flag(node, SPAN("manual")),
        .is_resource_dependent = tree_flag(node, SPAN("resource_dependent")),
        .overrides_logic = tree_flag(node, SPAN("overrides_logic")),
    };
    details->calendar = tree_setting_calendar(setting, node, details->project->calendar);
    details->status = (task_status)word_index(value_get(node, SPAN("status")), task_status_words,
                                              task_status_by_dates(details));
    read_lengths(node, details);
    read_constraints(node, details);
}

/* This and read_lag() return the link's flaw, whose name is NULL if there is none. */
static schedule_flaw read_type(const value *entry, schedule_link *link)
{
    const value *type = value_get(entry, SPAN("type"));
    if (value_is_absent_or_null(type))
        return (schedule_flaw){0};
    for (size_t i = 0; type->kind == VALUE_TEXT && link_type_words[i]; i++) {
        link->type = (link_type)i;
        if (span_equals_ignoring_case(value_span(type), span_of(link_type_words[i])))
            return (schedule_flaw){0};
    }
    return flaw_of("a link's type", type, "FS, SS, FF or SF");
}

static bool looks_like_lag(span key)
{
    return ascii_lower(span_first(key)) == 'l' &&
           (span_equals_ignoring_case(text_prefix(key, 3), SPAN("lag")) ||
            span_equals_ignoring_case(text_prefix(key, 4), SPAN("lead")));
}

/* A lag under a name that is not read would be a lag that is not enforced, so it is a flaw. */
static schedule_flaw read_lag(const value *entry, int64_t day_seconds, schedule_link *link)
{
    for (size_t i = 0; i < value_length(entry); i++) {
        const value *key = value_key_at(entry, i);
        const value *lag = value_member_at(entry, i);
        if (!looks_like_lag(value_span(key)) || lag->kind == VALUE_NULL)
            continue;
        bool in_days = value_is_text(key, "lag_days");
        if (!in_days && !value_is_text(key, "lag_hours"))
            return flaw_of("the key of a lag", key, "lag_hours or lag_days");
        int64_t seconds = tree_seconds(lag, in_days ? day_seconds : SECONDS_PER_HOUR);
        if (seconds == SCHEDULE_BLANK)
            return flaw_of_lag(lag);
        if (seconds && link->lag)
            return flaw_of("a second lag", lag, "left out");
        link->lag += seconds;
    }
    return (schedule_flaw){0};
}

static bool read_typed_link(schedule *model, const schedule_task *to, schedule_link *link)
{
    const schedule_task *from = link_predecessor(model, link);
    if (link->form != LINK_TYPED || !from)
        return true;
    const value *entry = link_origin(to, link);
    link->is_elapsed = tree_flag(entry, SPAN("elapsed"));
    const schedule_calendar *measure = link_is_on_clock(link, to) ? NULL : link_calendar(from, to);
    schedule_flaw flaw = read_type(entry, link);
    if (!flaw.name)
        flaw = read_lag(entry, measure ? measure->day_seconds : SECONDS_PER_DAY, link);
    return !flaw.name || schedule_mark_link(model, link, flaw);
}

bool schedule_details_from_tree(schedule *model, const value *root, buffer *work)
{
    tree_setting setting;
    task_details *details = arena_alloc(model->pool, model->task_count * sizeof *details);
    if (!details || !tree_setting_read(&setting, model, root, work))
        return false;
    model->program =
        (schedule_program)word_index(value_get(root, SPAN("source")), program_words, PROGRAM_NONE);
    for (size_t i = 0; i < model->task_count; i++) {
        model->tasks[i].details = &details[i];
        read_details(&setting, model->tasks[i].node, &details[i]);
    }
    for (const schedule_task *task = model->tasks; task < model->tasks + model->task_count; task++)
        for (size_t i = 0; i < task->link_count; i++)
            if (!read_typed_link(model, task, &task->links[i]))
                return false;
    return true;
}
