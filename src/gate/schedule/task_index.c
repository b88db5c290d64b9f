#include "gate/schedule/task_index.h"

#include "gate/schedule/tree_fields.h"

bool task_index_init(task_index *index, arena *pool, buffer *work, size_t task_count)
{
    *index = (task_index){.last.work = work, .namesakes.work = work};
    return hash_map_init(&index->namesakes.by_text, pool, 0) &&
           hash_map_init(&index->last.by_text, pool, task_count);
}

static bool note_repeat(task_index *index, schedule_task *task, schedule_task *before)
{
    task->shares_id = before->shares_id = true;
    if (!index->first_repeat)
        index->first_repeat = task;
    if (before->id->kind == task->id->kind)
        return true;
    const void **slot = id_index_slot(&index->namesakes, task->id);
    if (slot)
        *slot = before;
    return slot != NULL;
}

bool task_index_add(task_index *index, schedule_task *task)
{
    task->has_empty_id = value_is(task->id, VALUE_NULL) || tree_is_blank(task->id);
    if (!value_is_id(task->id) || task->has_empty_id)
        return true;
    const void **slot = id_index_slot(&index->last, task->id);
    if (!slot)
        return false;
    schedule_task *before = (schedule_task *)*slot;
    *slot = task;
    return !before || note_repeat(index, task, before);
}

/* The check `unique` lets the ids 1 and "1" stand together, so neither may hide the other. */
const schedule_task *task_index_find(const task_index *index, const value *id)
{
    const schedule_task *last = id_index_get(&index->last, id);
    if (!last || !index->first_repeat || last->id->kind == id->kind)
        return last;
    const schedule_task *namesake = id_index_get(&index->namesakes, id);
    return namesake ? namesake : last;
}

static void resolve_links_of(const task_index *index, schedule *model, schedule_task *task)
{
    for (size_t i = 0; i < task->link_count; i++) {
        schedule_link *link = &task->links[i];
        if (!index->first_repeat && link->predecessor != NO_TASK && !link->is_external)
            continue;
        const schedule_task *named = task_index_find(index, link_id(link_origin(task, link)));
        if (named)
            link->predecessor = (uint32_t)(named - model->tasks);
    }
}

void task_index_resolve_links(const task_index *index, schedule *model)
{
    for (size_t i = 0; i < model->task_count; i++)
        if (model->tasks[i].node)
            resolve_links_of(index, model, &model->tasks[i]);
}
