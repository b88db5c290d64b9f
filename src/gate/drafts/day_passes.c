/* The forward pass, for each task's dates, and the backward one, for its float. */
#include "gate/drafts/day_network.h"

/* How much later than its predecessor's start the link lets its successor start. */
static int64_t distance_of(const day_link *link)
{
    return link->lag + (link_is_from_finish(link->type) ? link->from->duration : 0) -
           (link_is_to_finish(link->type) ? link->to->duration : 0);
}

/* Moves the task's start to the latest that its links demand. Returns whether every link could be
 * followed. */
static bool follow_links(day_task *task)
{
    bool is_sure = task->has_sound_links;
    for (const day_link *link = task->links; link < task->links + task->link_count; link++) {
        if (!link->from || link->is_repeat || !day_task_is_placed(link->from)) {
            is_sure = false;
        } else if (link->from->start + distance_of(link) >= task->start) {
            task->start = link->from->start + distance_of(link);
            task->driver = link;
        }
    }
    return is_sure;
}

/* A task whose logic is at fault keeps its own start, so that those after it can still be checked.
 * A milestone's date leaves two instants open, so it cannot serve in that way. */
static void trust_stated_start(const day_network *net, day_task *task)
{
    int64_t stated = day_network_instant(net, value_get(task->written, SPAN("start")));
    task->is_trusted = stated > task->start;
    if (stated == NO_DAYS || task->duration == 0)
        task->start = NO_DAYS;
    else if (task->is_trusted)
        task->start = stated;
}

/* Gives a task its start, or NO_DAYS. `is_in_loop` says that some predecessor, which may be the
 * task itself, is not placed yet. */
static void place(day_network *net, day_task *task, bool is_in_loop, int64_t last_instant)
{
    bool is_sure = false;
    if (task->duration != NO_DAYS) {
        task->start = task->not_before > net->start ? task->not_before : net->start;
        is_sure = !is_in_loop && follow_links(task);
        if (!is_sure)
            trust_stated_start(net, task);
    }
    if (day_task_is_placed(task) && task->start + task->duration >= last_instant)
        task->start = NO_DAYS;
    if (!net->doubted && !(is_sure && day_task_is_placed(task)))
        net->doubted = task;
}

typedef struct {
    day_task **tasks; /* each after those that it depends on */
    size_t count;
} ordering;

static void put_in_order(ordering *order, day_task *task)
{
    if (!task->is_ordered)
        order->tasks[order->count++] = task;
    task->is_ordered = true;
}

/* Places each task after its predecessors. Where a loop stops that, it goes on from the first task
 * in the draft that is left. */
static void pass_forward(day_network *net, ordering *order)
{
    int64_t last_instant = calendar_worked_before(&net->days, CALENDAR_END) / SECONDS_PER_DAY;
    for (day_task *task = net->tasks; task < net->tasks + net->count; task++)
        if (task->links_awaited == 0)
            put_in_order(order, task);
    day_task *left = net->tasks;
    for (size_t done = 0; done < net->count; done++) {
        while (done == order->count)
            put_in_order(order, left++);
        day_task *task = order->tasks[done];
        place(net, task, task->links_awaited > 0, last_instant);
        for (day_link *link = task->first_out; link; link = link->next_out)
            if (--link->to->links_awaited == 0)
                put_in_order(order, link->to);
    }
}

static void pass_back(day_network *net, const ordering *order)
{
    net->finish = net->start;
    for (const day_task *task = net->tasks; task < net->tasks + net->count; task++)
        if (task->start + task->duration > net->finish)
            net->finish = task->start + task->duration;
    for (size_t i = order->count; i-- > 0;) {
        day_task *task = order->tasks[i];
        task->late_start = net->finish - task->duration;
        for (const day_link *link = task->first_out; link; link = link->next_out)
            if (link->to->late_start - distance_of(link) < task->late_start)
                task->late_start = link->to->late_start - distance_of(link);
    }
}

bool day_network_run(day_network *net, arena *pool)
{
    if (net->start == NO_DAYS || net->count == 0)
        return true;
    ordering order = {.tasks = (day_task **)arena_zeroed(pool, net->count, sizeof(day_task *))};
    if (!order.tasks)
        return false;
    pass_forward(net, &order);
    if (!net->doubted)
        pass_back(net, &order);
    return true;
}
