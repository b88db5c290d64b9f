#include "gate/schedule/export_view.h"

#include "gate/schedule/task_index.h"
#include "gate/schedule/tree_fields.h"

/* The calendars or the projects that the tree lists. Of those with one id, the first counts. */
typedef struct {
    schedule *view;
    const char *key, *id_key;
    const value *list;
    hash_map by_id;
    size_t count; /* of the entries that have been met */
} entry_index;

static void *copy_of(schedule *view, const void *original, size_t size)
{
    void *copy = arena_alloc(view->pool, size);
    return copy ? memcpy(copy, original, size) : NULL;
}

static bool start_entries(entry_index *entries, const value *root)
{
    entries->list = value_get(root, span_of(entries->key));
    return hash_map_init(&entries->by_id, entries->view->pool, value_length(entries->list));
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
    return !flaw.name || schedule_add_flaw(entries->view, flaw);
}

static bool add_calendars(entry_index *calendars)
{
    for (schedule_calendar *each = calendars->view->first_calendar; each; each = each->next) {
        schedule_flaw flaw = {0};
        if (each->is_used && each->day_seconds > SCHEDULE_LONGEST)
            flaw = flaw_of_day_length(member_of_entry(calendars, "hours_per_day"));
        if (each->is_used && !add_entry(calendars, each, flaw))
            return false;
    }
    return true;
}

static void *first_with_id(const entry_index *entries, span id)
{
    return (void *)hash_map_get(&entries->by_id, id);
}

static bool add_projects(entry_index *projects, const entry_index *calendars)
{
    for (const schedule_project *each = projects->view->first_project; each; each = each->next) {
        if (!each->is_listed)
            continue;
        schedule_project *copy = copy_of(projects->view, each, sizeof *each);
        if (!copy || !add_entry(projects, copy, (schedule_flaw){0}))
            return false;
        if (copy->calendar)
            copy->calendar = first_with_id(calendars, copy->calendar->id);
    }
    return true;
}

static bool follow_setting(schedule *view, const value *root)
{
    entry_index calendars = {view, .key = "calendars", .id_key = "id"};
    entry_index projects = {view, .key = "projects", .id_key = "project"};
    if (!start_entries(&calendars, root) || !start_entries(&projects, root) ||
        !add_calendars(&calendars) || !add_projects(&projects, &calendars))
        return false;
    view->lists_calendars = calendars.count > 0;
    /* If there is no flaw, no id repeats, and each task already has the calendar and project that
     * it names. */
    for (size_t i = 0; view->first_flaw && i < view->task_count; i++) {
        task_details *own = copy_of(view, view->tasks[i].details, sizeof *own);
        if (!own)
            return false;
        own->calendar = first_with_id(&calendars, own->calendar->id);
        own->project = first_with_id(&projects, own->project->name);
        view->tasks[i].details = own;
    }
    return true;
}

static bool copy_links(schedule *view, schedule_task *task)
{
    task->links = copy_of(view, task->links, task->link_count * sizeof *task->links);
    for (size_t i = 0; task->links && i < task->link_count; i++) {
        schedule_link *link = &task->links[i];
        if (link->lag >= -SCHEDULE_LONGEST && link->lag <= SCHEDULE_LONGEST)
            continue;
        const value *lag = value_get(link_origin(task, link), SPAN("lag_hours"));
        if (!schedule_mark_link(view, link, flaw_of_lag(lag)))
            return false;
    }
    return task->links != NULL;
}

static bool follow_links(schedule *view)
{
    task_index index;
    /* An export's ids are all text, which needs no space to work in. */
    if (!task_index_init(&index, view->pool, NULL, view->task_count))
        return false;
    for (schedule_task *task = view->tasks; task < view->tasks + view->task_count; task++)
        if (task->node && !(copy_links(view, task) && task_index_add(&index, task)))
            return false;
    task_index_resolve_links(&index, view);
    return true;
}

bool export_view(schedule *view, const schedule *exported, const value *root, arena *pool)
{
    *view = *exported;
    view->pool = pool;
    view->errata = NULL;
    view->tasks = copy_of(view, exported->tasks, exported->task_count * sizeof *view->tasks);
    return view->tasks && follow_setting(view, root) && follow_links(view);
}
