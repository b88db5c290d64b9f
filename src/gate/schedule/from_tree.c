/* The outline of a schedule in a tree: its tasks, their dates, and what their links name. */
#include "gate/schedule/from_tree.h"

#include "gate/schedule/tree_fields.h"
#include "gate/schedule/words.h"

/* Reads what a link names. Most links name a task that was read just before, and looking that up at
 * once finds it still in the cache. In a large schedule that is several times quicker than
 * resolving all links at the end. */
static schedule_link read_link(const schedule *model, const task_index *earlier, const value *entry)
{
    const value *id = link_id(entry);
    if (!id || value_is_container(id))
        return (schedule_link){.predecessor = NO_TASK, .form = LINK_WITHOUT_ID};
    const schedule_task *named = id_index_get(&earlier->last, id);
    return (schedule_link){
        .predecessor = named ? (uint32_t)(named - model->tasks) : NO_TASK,
        .form = id == entry ? LINK_PLAIN : LINK_TYPED,
        .is_external = tree_flag(entry, SPAN("external")),
    };
}

static bool read_links(schedule *model, const task_index *earlier, schedule_task *task,
                       const value *list)
{
    task->has_malformed_links = !value_is_absent_or_null(list) && list->kind != VALUE_LIST;
    if (!value_is(list, VALUE_LIST) || value_length(list) == 0)
        return true;
    task->links = arena_alloc(model->pool, value_length(list) * sizeof *task->links);
    if (!task->links)
        return false;
    task->link_count = (uint32_t)value_length(list);
    for (size_t i = 0; i < task->link_count; i++)
        task->links[i] = read_link(model, earlier, value_item(list, i));
    return true;
}

static bool read_task(schedule *model, const task_index *earlier, const value *node,
                      schedule_task *task)
{
    const value *kind = value_get(node, SPAN("type"));
    *task = (schedule_task){
        .start = tree_date(value_get(node, SPAN("start"))),
        .end = tree_date(value_get(node, SPAN("end"))),
        .kind = kind ? (task_kind)word_index(kind, task_kind_words, KIND_TASK) : KIND_TASK,
        .is_malformed = node->kind != VALUE_OBJECT,
        .has_actual_keys =
            value_get(node, SPAN("actual_start")) || value_get(node, SPAN("actual_end")),
    };
    const value *depends_on = task_attach(task, node);
    task->has_malformed_id = task->id && value_is_container(task->id);
    return read_links(model, earlier, task, depends_on);
}

bool schedule_from_tree(schedule *model, const value *list, task_index *index, buffer *work)
{
    size_t count = value_length(list);
    model->tasks = arena_alloc(model->pool, count * sizeof *model->tasks);
    if (!model->tasks || !task_index_init(index, model->pool, work, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        schedule_task *task = &model->tasks[i];
        if (!read_task(model, index, value_item_in_turn(list, i), task) ||
            !task_index_add(index, task))
            return false;
    }
    model->task_count = count;
    task_index_resolve_links(index, model);
    return true;
}
