/* Puts the nodes of a network in order, or names a loop. Throughout, `waits` counts for each node
 * the edges into it from nodes that are not yet placed. */
#include "gate/engine/network.h"

enum { MOST_NAMED = 12 };

/* Returns a predecessor that still waits, which every node that waits has. */
static uint32_t waiting_predecessor(const network *net, const uint32_t *waits, uint32_t index)
{
    edge_walk walk = edges_into(net, &net->nodes[index]);
    const edge *link = edge_next(&walk);
    while (!waits[link->from])
        link = edge_next(&walk);
    return link->from;
}

/* Returns a node on a loop, and leaves in `next` the successor of each node on it. It walks back
 * from a node that waits until it meets its own track. */
static uint32_t find_loop(const network *net, const uint32_t *waits, uint32_t *next)
{
    uint32_t index = 0;
    while (!waits[index])
        index++;
    memset(next, 0xff, net->node_count * sizeof *next);
    for (next[index] = index;;) {
        uint32_t before = waiting_predecessor(net, waits, index);
        bool is_closed = next[before] != NO_TASK;
        next[before] = index;
        index = before;
        if (is_closed)
            return index;
    }
}

static bool refuse_loop(const network *net, const uint32_t *waits, fault *error)
{
    const uint32_t *next = net->order;
    uint32_t first = find_loop(net, waits, net->order);
    buffer names = {0};
    size_t count = 0;
    while (net->nodes[first].role == ROLE_GATE)
        first = next[first];
    for (uint32_t index = first; !count || index != first; index = next[index])
        if (net->nodes[index].role != ROLE_GATE && count++ < MOST_NAMED)
            buffer_printf(&names, "%s -> ", task_label_of(net->model, net->nodes[index].task).text);
    if (count > MOST_NAMED)
        buffer_printf(&names, "%zu more -> ", count - MOST_NAMED);
    const schedule_task *task = net->nodes[first].task;
    buffer_add_string(&names, task_label_of(net->model, task).text);
    if (names.failed)
        fault_out_of_memory(error);
    else
        fault_at(error, (position){task->details->record->line, 1},
                 "the links form a loop, so nothing can be scheduled; remove one of them: %s",
                 buffer_string(&names));
    buffer_free(&names);
    return false;
}

/* Places a node, and the nodes before it in the file that then wait no longer. Later ones wait for
 * their turn, so the order stays near the file's, and a pass reads memory in sequence. Returns how
 * many are placed in all. */
static size_t place_from(network *net, uint32_t index, uint32_t *waits, size_t placed)
{
    size_t done = placed;
    for (net->order[placed++] = index; done < placed; done++) {
        edge_walk walk = edges_out_of(net, &net->nodes[net->order[done]]);
        for (const edge *link; (link = edge_next(&walk));)
            if (--waits[link->to] == 0 && link->to < index)
                net->order[placed++] = link->to;
    }
    return placed;
}

bool network_sort(network *net, arena *pool, fault *error)
{
    uint32_t *waits = arena_alloc(pool, (net->node_count + 1) * sizeof *waits);
    net->order = arena_alloc(pool, (net->node_count + 1) * sizeof *net->order);
    if (!waits || !net->order)
        return fault_out_of_memory(error);
    for (uint32_t i = 0; i < net->node_count; i++)
        waits[i] = net->nodes[i + 1].first_in - net->nodes[i].first_in;
    size_t placed = 0;
    for (uint32_t i = 0; i < net->node_count; i++)
        if (!waits[i])
            placed = place_from(net, i, waits, placed);
    return placed == net->node_count || refuse_loop(net, waits, error);
}
