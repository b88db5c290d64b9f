/* The edges of a network: its links, and the outline of MS Project's summaries. */
#include "gate/engine/network.h"

#include <stdlib.h>

static bool add_link(network *net, net_node *to, const schedule_link *link, fault *error)
{
    if (link->predecessor == NO_TASK) {
        to->lacks_predecessor = true;
        return true;
    }
    const net_node *from = &net->nodes[link->predecessor];
    bool is_between_projects = from->project != to->project;
    if (from->role == ROLE_LEFT_OUT ||
        (is_between_projects && to->project->options->ignores_other_projects))
        return true;
    if (llabs(link->lag) > LONGEST_SCHEDULED)
        return network_refuse(net, to, error, "its lag after %s is %lld hours, but the limit is %d",
                              task_label_of(net->model, from->task).text,
                              (long long)(link->lag / SECONDS_PER_HOUR), LIMIT_SCHEDULED_HOURS);
    edge *added = &net->edges[net->edge_count++];
    *added =
        (edge){link->predecessor, to->gate,
               link->lag,         &calendar_of_clock,
               link->type,        to->task->details->record->links[link - to->task->links].percent};
    return !link->lag || link_is_on_clock(link, to->task) ||
           network_take_calendar(to, link_calendar(from->task, to->task), &added->hours, error);
}

/* Joins each summary's gate to the tasks in it, and those to its roll-up. `above` is room for a
 * stack of the summaries that hold the current task. */
static void add_outline(network *net, uint32_t *above)
{
    size_t depth = 0;
    for (uint32_t i = 0; i < net->model->task_count; i++) {
        const net_node *at = &net->nodes[i];
        uint32_t level = node_scheduling(at)->outline_level;
        while (depth && node_scheduling(&net->nodes[above[depth - 1]])->outline_level >= level)
            depth--;
        if (depth && (at->role == ROLE_WORK || at->role == ROLE_ROLL_UP)) {
            uint32_t summary = above[depth - 1];
            net->edges[net->edge_count++] = (edge){net->nodes[summary].gate, .to = at->gate};
            net->edges[net->edge_count++] = (edge){i, .to = summary};
        }
        if (at->role == ROLE_ROLL_UP) {
            net->edges[net->edge_count++] = (edge){at->gate, .to = i};
            above[depth++] = i;
        }
    }
}

/* Fills `ins` and `outs`. It is a counting sort, so the edges of a node keep the order of the
 * file. */
static void index_edges(network *net)
{
    net_node *nodes = net->nodes;
    for (size_t i = 0; i < net->edge_count; i++) {
        nodes[net->edges[i].to].first_in++;
        nodes[net->edges[i].from].first_out++;
    }
    for (size_t i = 1; i <= net->node_count; i++) {
        nodes[i].first_in += nodes[i - 1].first_in;
        nodes[i].first_out += nodes[i - 1].first_out;
    }
    for (uint32_t i = (uint32_t)net->edge_count; i-- > 0;) {
        net->ins[--nodes[net->edges[i].to].first_in] = i;
        net->outs[--nodes[net->edges[i].from].first_out] = i;
    }
}

bool network_join(network *net, arena *pool, fault *error)
{
    const schedule *model = net->model;
    size_t gates = net->node_count - model->task_count;
    size_t most = gates ? gates + 2 * model->task_count : 1;
    for (size_t i = 0; i < model->task_count; i++)
        most += model->tasks[i].link_count;
    net->edges = arena_alloc(pool, most * sizeof *net->edges);
    net->ins = arena_alloc(pool, most * sizeof *net->ins);
    net->outs = arena_alloc(pool, most * sizeof *net->outs);
    if (!net->edges || !net->ins || !net->outs)
        return fault_out_of_memory(error);
    for (size_t i = 0; i < model->task_count; i++) {
        net_node *to = &net->nodes[i];
        for (size_t k = 0; to->role != ROLE_LEFT_OUT && k < to->task->link_count; k++)
            if (!add_link(net, to, &to->task->links[k], error))
                return false;
    }
    if (gates)
        add_outline(net, net->ins);
    index_edges(net);
    return true;
}
