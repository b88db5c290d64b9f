/* The longest path: the work that ends last, and all that drives it, back to the data date. */
#include "gate/engine/computed.h"

#include <stdlib.h>

static bool ends_last(const pass *run, const net_node *at)
{
    return node_is_open_work(at) &&
           calendar_seconds_between(at->hours, pass_seen(run, at)->early.end,
                                    pass_project_finish(run, at->project)) <= 0;
}

/* Marks the nodes that drive `at`. A summary's gate and roll-up are marked too, so that they pass
 * the mark on to whatever gave them their dates. */
static void mark_drivers(const pass *run, const net_node *at, task_result *marks)
{
    edge_walk walk = edges_into(run->net, at);
    for (const edge *link; (link = edge_next(&walk));)
        marks[link->from].is_on_longest_path |= run->rules->drives(run, link);
}

void computed_mark_longest_path(computed_schedule *self)
{
    const network *net = &self->net;
    for (size_t i = net->node_count; i-- > 0;) {
        const net_node *at = &net->nodes[net->order[i]];
        bool *is_marked = &self->results[net->order[i]].is_on_longest_path;
        *is_marked |= at->project->is_judged && ends_last(&self->run, at);
        if (*is_marked)
            mark_drivers(&self->run, at, self->results);
        *is_marked &= node_is_open_work(at);
    }
}

typedef struct {
    period dates;
    size_t position;
    const net_node *at;
} path_step;

static int compare_steps(const void *left, const void *right)
{
    const path_step *a = left;
    const path_step *b = right;
    int64_t order = a->dates.start != b->dates.start ? a->dates.start - b->dates.start
                                                     : (int64_t)a->position - (int64_t)b->position;
    return (order > 0) - (order < 0);
}

const net_node **computed_longest_path(const computed_schedule *self, arena *pool, size_t *count)
{
    const network *net = &self->net;
    size_t most = 1;
    for (size_t i = 0; i < net->node_count; i++)
        most += self->results[i].is_on_longest_path;
    path_step *steps = arena_alloc(pool, most * sizeof *steps);
    const net_node **path = (const net_node **)arena_alloc(pool, most * sizeof *path);
    if (!steps || !path)
        return NULL;
    *count = 0;
    for (size_t i = 0; i < net->node_count; i++) {
        uint32_t index = net->order[i];
        if (self->results[index].is_on_longest_path && net->nodes[index].task->node)
            steps[(*count)++] = (path_step){self->run.own[index].early, i, &net->nodes[index]};
    }
    qsort(steps, *count, sizeof *steps, compare_steps);
    for (size_t i = 0; i < *count; i++)
        path[i] = steps[i].at;
    return path;
}
