#include "gate/compare/pairing.h"

static const struct {
    const char *name, *heading;
} kinds[CHANGE_KIND_COUNT] = {
    [CHANGE_ACTUAL_REWRITTEN] = {"actual_rewritten", "Actual dates rewritten"},
    [CHANGE_PROGRESS_REVERSED] = {"progress_reversed", "Progress reversed"},
    [CHANGE_ACTUAL_BACKDATED] = {"actual_backdated", "Actual dates before the earlier data date"},
    [CHANGE_OPTION] = {"option", "Options changed"},
    [CHANGE_CALENDAR_EDITED] = {"calendar_edited", "Calendars edited"},
    [CHANGE_CALENDAR_ASSIGNED] = {"calendar_assigned", "Calendars assigned"},
    [CHANGE_CONSTRAINT] = {"constraint", "Constraints changed"},
    [CHANGE_DURATION] = {"duration", "Durations changed"},
    [CHANGE_TYPE] = {"type", "Types changed"},
    [CHANGE_TASK_DELETED] = {"task_deleted", "Tasks deleted"},
    [CHANGE_TASK_ADDED] = {"task_added", "Tasks added"},
    [CHANGE_LINK_DELETED] = {"link_deleted", "Links deleted"},
    [CHANGE_LINK_ADDED] = {"link_added", "Links added"},
    [CHANGE_LINK_CHANGED] = {"link_changed", "Links changed"},
    [CHANGE_TASK_RENAMED] = {"task_renamed", "Tasks renamed"},
};

const char *change_kind_name(change_kind kind)
{
    return kinds[kind].name;
}

const char *change_kind_heading(change_kind kind)
{
    return kinds[kind].heading;
}

static void compare_pair(pairing *in, task_pair pair)
{
    compare_task(in, pair);
    compare_links(in, pair);
    if (!pair.old || !pair.new)
        return;
    compare_calendar_assigned(in, pair);
    compare_progress(in, pair);
}

static void compare_tasks(pairing *in)
{
    const schedule *old = in->old.model;
    const schedule *new = in->new.model;
    for (const schedule_task *task = new->tasks; task < new->tasks + new->task_count; task++)
        if (task->node)
            compare_pair(in, (task_pair){task_index_find(&in->old.by_id, task->id), task});
    for (const schedule_task *task = old->tasks; task < old->tasks + old->task_count; task++)
        if (task->node && !task_index_find(&in->new.by_id, task->id))
            compare_pair(in, (task_pair){task, NULL});
}

bool schedules_compare(const reading *old, const reading *new, arena *pool, value *changes,
                       fault *error)
{
    pairing in;
    if (!pairing_start(&in, old, new, pool, error))
        return pairing_finish(&in, false, error);
    compare_options(&in);
    calendars_pair(&in);
    compare_tasks(&in);
    size_t mark = builder_open(&in.out);
    for (size_t i = 0; i < CHANGE_KIND_COUNT; i++)
        buffer_add(&in.out.gathered, buffer_span(&in.found[i]));
    *changes = builder_close_list(&in.out, mark);
    return pairing_finish(&in, true, error);
}
