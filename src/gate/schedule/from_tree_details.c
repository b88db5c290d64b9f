/* The details of the tasks in a tree, and the types and lags of their links. */
#include "gate/schedule/from_tree.h"

#include "gate/schedule/detail_keys.h"
#include "gate/schedule/from_tree_setting.h"
#include "gate/schedule/link_words.h"
#include "gate/schedule/tree_fields.h"
#include "gate/schedule/words.h"

static bool has_flag(const detail_finder *task, detail_key key)
{
    return value_is(detail_of(task, key), VALUE_TRUE);
}

static schedule_dates read_dates(const detail_finder *task, detail_key start, detail_key end)
{
    return (schedule_dates){tree_date(detail_of(task, start)), tree_date(detail_of(task, end))};
}

static void read_lengths(const detail_finder *task, task_details *details)
{
    int64_t day = task_day_seconds(details);
    details->duration = tree_seconds(detail_of(task, KEY_DURATION_DAYS), day);
    details->remaining = tree_seconds(detail_of(task, KEY_REMAINING_HOURS), SECONDS_PER_HOUR);
    details->total_float = tree_seconds(detail_of(task, KEY_TOTAL_FLOAT_DAYS), day);
}

static void read_constraints(const detail_finder *task, task_details *details)
{
    static const detail_key kinds[] = {KEY_CONSTRAINT, KEY_SECOND_CONSTRAINT};
    static const detail_key dates[] = {KEY_CONSTRAINT_DATE, KEY_SECOND_CONSTRAINT_DATE};
    for (size_t i = 0; i < CONSTRAINTS_PER_TASK; i++) {
        const value *kind = detail_of(task, kinds[i]);
        if (value_is_absent_or_null(kind))
            continue;
        details->constraint_kinds[i] =
            (constraint_kind)word_index(kind, constraint_words, CONSTRAINT_UNKNOWN);
        details->constraint_dates[i] = tree_date(detail_of(task, dates[i]));
    }
}

static void read_details(const tree_setting *setting, const detail_finder *task,
                         task_details *details)
{
    *details = (task_details){
        .project = tree_setting_project(setting, detail_of(task, KEY_PROJECT)),
        .actual = read_dates(task, KEY_ACTUAL_START, KEY_ACTUAL_END),
        .baseline = read_dates(task, KEY_BASELINE_START, KEY_BASELINE_END),
        .is_unscheduled = has_flag(task, KEY_UNSCHEDULED),
        .is_inactive = has_flag(task, KEY_INACTIVE),
        .is_manual = has_flag(task, KEY_MANUAL),
        .is_resource_dependent = has_flag(task, KEY_RESOURCE_DEPENDENT),
        .overrides_logic = has_flag(task, KEY_OVERRIDES_LOGIC),
    };
    details->calendar =
        tree_setting_calendar(setting, detail_of(task, KEY_CALENDAR), details->project->calendar);
    details->has_unlisted_setting =
        details->calendar == setting->unknown_calendar ||
        tree_setting_lacks_project(setting, detail_of(task, KEY_PROJECT));
    details->status = (task_status)word_index(detail_of(task, KEY_STATUS), task_status_words,
                                              task_status_by_dates(details));
    read_lengths(task, details);
    read_constraints(task, details);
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

/* Reads a link's lag. One under a key that is not read would not be enforced, so it is a flaw. */
static schedule_flaw read_lag(const value *entry, int64_t day_seconds, schedule_link *link)
{
    for (size_t i = 0; i < value_length(entry); i++) {
        const value *key = value_key_at(entry, i);
        const value *lag = value_member_at(entry, i);
        if (!is_key_of_lag(value_span(key)) || lag->kind == VALUE_NULL)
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
        link->is_in_days |= in_days && !tree_is_zero(lag);
    }
    return (schedule_flaw){0};
}

static bool read_typed_link(schedule *model, const schedule_task *to, schedule_link *link)
{
    const schedule_task *from = &model->tasks[link->predecessor];
    const value *entry = link_origin(to, link);
    link->is_elapsed = tree_flag(entry, SPAN("elapsed"));
    const schedule_calendar *measure = link_is_on_clock(link, to) ? NULL : link_calendar(from, to);
    schedule_flaw flaw = read_type(entry, link);
    if (!flaw.name)
        flaw = read_lag(entry, measure ? measure->day_seconds : SECONDS_PER_DAY, link);
    return !flaw.name || schedule_mark_link(model, link, flaw);
}

/* Reads the typed links of a task that come from the tasks `first` to `last`. */
static bool read_typed_links(schedule *model, const schedule_task *to, size_t first, size_t last)
{
    for (size_t i = 0; i < to->link_count; i++) {
        schedule_link *link = &to->links[i];
        if (link->form == LINK_TYPED && link->predecessor >= first && link->predecessor <= last &&
            !read_typed_link(model, to, link))
            return false;
    }
    return true;
}

/* A lag in days needs the details of both its tasks. Most links come from an earlier task, and are
 * read while their part of the tree is in the cache. The others wait for a second pass. */
bool schedule_details_from_tree(schedule *model, const value *root, buffer *work)
{
    tree_setting setting;
    task_details *details = arena_alloc(model->pool, model->task_count * sizeof *details);
    if (!details || !tree_setting_read(&setting, model, root, work))
        return false;
    model->program =
        (schedule_program)word_index(value_get(root, SPAN("source")), program_words, PROGRAM_NONE);
    const value *list = value_get(root, SPAN("tasks"));
    detail_finder finder = {0};
    for (size_t i = 0; i < model->task_count; i++) {
        model->tasks[i].details = &details[i];
        detail_finder_turn_to(&finder, value_item_in_turn(list, i));
        read_details(&setting, &finder, &details[i]);
        if (!read_typed_links(model, &model->tasks[i], 0, i))
            return false;
    }
    for (size_t i = 0; i < model->task_count; i++)
        if (!read_typed_links(model, &model->tasks[i], i + 1, model->task_count - 1))
            return false;
    return true;
}
