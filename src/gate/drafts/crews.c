/* Finds the tasks whose crews take a resource beyond its capacity. Demand rises only when a task
 * starts, so only then is it checked. */
#include "gate/drafts/day_network.h"

#include "gate/drafts/view.h"
#include "model/id.h"

#include <stdlib.h>

/* A resource at the instant that the sweep has reached. */
typedef struct {
    int64_t capacity, demand;
    day_task *last_at_work; /* the end of the chain of tasks that are using it */
} resource_use;

/* A task takes up its crew, or with a negative `change` gives it back. */
typedef struct {
    int64_t instant, change;
    day_task *task;
    resource_use *resource;
} crew_event;

/* At one instant, crews are given back before any is taken up. */
static int compare_events(const void *a, const void *b)
{
    const crew_event *first = a;
    const crew_event *second = b;
    if (first->instant != second->instant)
        return first->instant < second->instant ? -1 : 1;
    if ((first->change < 0) != (second->change < 0))
        return first->change < 0 ? -1 : 1;
    return first->task < second->task ? -1 : first->task > second->task;
}

static bool index_resources(const value *resources, id_index *by_id, arena *pool)
{
    resource_use *uses = arena_zeroed(pool, value_length(resources), sizeof *uses);
    if (!uses || !hash_map_init(&by_id->by_text, pool, value_length(resources)))
        return false;
    for (size_t i = 0; i < value_length(resources); i++) {
        const value *id = value_get(value_item(resources, i), SPAN("id"));
        uses[i].capacity = day_count_of(value_get(value_item(resources, i), SPAN("capacity")));
        if (!value_is_id(id) || uses[i].capacity == NO_DAYS)
            continue;
        const void **slot = id_index_slot(by_id, id);
        if (!slot)
            return false;
        *slot = *slot ? *slot : &uses[i];
    }
    return true;
}

static size_t list_events(const day_network *net, const id_index *by_id, crew_event *events)
{
    size_t count = 0;
    for (day_task *task = net->tasks; task < net->tasks + net->count; task++) {
        resource_use *resource =
            (resource_use *)id_index_get(by_id, value_get(task->written, SPAN("resource")));
        int64_t crew = day_count_of(value_get(task->written, SPAN("crew_size")));
        if (!resource || crew <= 0 || !day_task_is_placed(task) || task->duration == 0)
            continue;
        events[count++] = (crew_event){task->start, crew, task, resource};
        events[count++] = (crew_event){task->start + task->duration, -crew, task, resource};
    }
    return count;
}

static void stop_work(day_task *task, resource_use *resource)
{
    if (task->earlier_at_work)
        task->earlier_at_work->later_at_work = task->later_at_work;
    *(task->later_at_work ? &task->later_at_work->earlier_at_work : &resource->last_at_work) =
        task->earlier_at_work;
}

/* Puts a task on its resource's chain, and records the overload if there is one. */
static bool start_work(day_task *task, resource_use *resource, arena *pool)
{
    task->earlier_at_work = resource->last_at_work;
    if (resource->last_at_work)
        resource->last_at_work->later_at_work = task;
    resource->last_at_work = task;
    if (resource->demand <= resource->capacity)
        return true;
    task->demand = resource->demand;
    task->capacity = resource->capacity;
    task->sharers =
        (const day_task **)arena_zeroed(pool, LIMIT_SHOWN_OFFENDERS, sizeof(day_task *));
    for (const day_task *other = task;
         task->sharers && other && task->sharer_count < LIMIT_SHOWN_OFFENDERS;
         other = other->earlier_at_work)
        task->sharers[task->sharer_count++] = other;
    return task->sharers != NULL;
}

bool day_network_weigh_crews(day_network *net, const value *draft, arena *pool)
{
    const value *resources = view_list(draft, SPAN("resources"));
    if (value_length(resources) == 0)
        return true;
    buffer work = {0};
    id_index by_id = {.work = &work};
    crew_event *events = arena_alloc(pool, 2 * net->count * sizeof *events);
    bool ok = events && index_resources(resources, &by_id, pool);
    size_t count = ok ? list_events(net, &by_id, events) : 0;
    if (count)
        qsort(events, count, sizeof *events, compare_events);
    for (size_t i = 0; ok && i < count; i++) {
        events[i].resource->demand += events[i].change;
        if (events[i].change < 0)
            stop_work(events[i].task, events[i].resource);
        else
            ok = start_work(events[i].task, events[i].resource, pool);
    }
    ok = ok && !work.failed;
    buffer_free(&work);
    return ok;
}
