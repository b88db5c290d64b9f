#include "gate/schedule/export_ids.h"

#include "gate/schedule/task_index.h"
#include "gate/schedule/tree_fields.h"

/* The calendars or the projects that the tree lists. Of those with one id, the first counts. */
typedef struct {
    schedule *model;
    const char *key, *id_key;
    const value *list;
    hash_map by_id;
    size_t count; /* of the entries that have been met */
} entry_index;

static bool start_entries(entry_index *entries, const value *root, arena *scratch)
{
    entries->list = value_get(root, span_of(entries->key));
    return hash_map_init(&entries->by_id, scratch, value_length(entries->list));
}

static const value *member_of_entry(const entry_index *entries, const char *key)
{
    return value_get(value_item(entries->list, entries->count), span_of(key));
}

/* Takes in `entry`, the next of the list. `flaw` is its own, with no name if it has none. */
static bool add_entry(entry_index *entries, const void *entry, schedule_flaw flaw)
{
    const value *id = member_of_entry(entries, entries->id_key);
    const void **slot = hash_map_slot(&entries->by_id, value_span(id));
    if (!slot)
        return false;
    if (*slot)
        flaw = flaw_of_entry_id(entries->id_key, id);
    else
        *slot = entry;
    flaw.list = entries->key;
    flaw.index = entries->count++;
    return !flaw.name || schedule_add_flaw(entries->model, flaw);
}

static bool add_calendars(entry_index *calendars)
{
    for (schedule_calendar *each = calendars->model->first_calendar; each; each = each->next) {
        schedule_flaw flaw = {0};
        if (each->is_used && each->day_seconds > SCHEDULE_LONGEST)
            flaw = flaw_of_day_length(member_of_entry(calendars, "hours_per_day"));
        if (each->is_used && !add_entry(calendars, each, flaw))
            return false;
    }
    return true;
}

static bool add_projects(entry_index *projects)
{
    for (schedule_project *each = projects->model->first_project; each; each = each->next)
        if (each->is_listed && !add_entry(projects, each, (schedule_flaw){0}))
            return false;
    return true;
}

static void *first_with_id(const entry_index *entries, span id, void *own)
{
    const void *first = hash_map_get(&entries->by_id, id);
    return first ? (void *)first : own;
}

static void use_first_entries(schedule *model, const entry_index *calendars,
                              const entry_index *projects)
{
    for (schedule_project *each = model->first_project; each; each = each->next)
        if (each->calendar)
            each->calendar = first_with_id(calendars, each->calendar->id, each->calendar);
    for (size_t i = 0; i < model->task_count; i++) {
        task_details *own = model->tasks[i].details;
        own->calendar = first_with_id(calendars, own->calendar->id, own->calendar);
        own->project = first_with_id(projects, own->project->name, own->project);
    }
}

static bool follow_setting(schedule *model, const value *root, arena *scratch)
{
    entry_index calendars = {model, .key = "calendars", .id_key = "id"};
    entry_index projects = {model, .key = "projects", .id_key = "project"};
    if (!start_entries(&calendars, root, scratch) || !start_entries(&projects, root, scratch) ||
        !add_calendars(&calendars) || !add_projects(&projects))
        return false;
    if (model->first_flaw)
        use_first_entries(model, &calendars, &projects);
    return true;
}

static bool follow_links(schedule *model, arena *scratch)
{
    task_index index;
    /* An export's ids are all text, which needs no space to work in. */
    if (!task_index_init(&index, scratch, NULL, model->task_count))
        return false;
    for (size_t i = 0; i < model->task_count; i++)
        if (!task_index_add(&index, &model->tasks[i]))
            return false;
    task_index_resolve_links(&index, model);
    return true;
}

static bool mark_endless_lags(schedule *model, const schedule_task *task)
{
    for (size_t i = 0; task->node && i < task->link_count; i++) {
        schedule_link *link = &task->links[i];
        if (link->lag >= -SCHEDULE_LONGEST && link->lag <= SCHEDULE_LONGEST)
            continue;
        const value *lag = value_get(link_origin(task, link), SPAN("lag_hours"));
        if (!schedule_mark_link(model, link, flaw_of_lag(lag)))
            return false;
    }
    return true;
}

bool export_follow_ids(schedule *model, const value *root)
{
    arena scratch = {0};
    bool ok = follow_setting(model, root, &scratch) && follow_links(model, &scratch);
    arena_free(&scratch);
    for (size_t i = 0; ok && i < model->task_count; i++)
        ok = mark_endless_lags(model, &model->tasks[i]);
    return ok;
}
