#include "gate/engine/critical_test.h"

static bool is_candidate(const net_node *at)
{
    return node_is_open_work(at) && at->task->node;
}

/* Returns the open work that ends last. Of several that end together it takes the last in the
 * network's order, which is the one that the others lead to. */
static const net_node *last_work(const computed_schedule *self)
{
    const net_node *last = NULL;
    for (size_t i = 0; i < self->net.node_count; i++) {
        const net_node *at = &self->net.nodes[self->net.order[i]];
        if (is_candidate(at) && (!last || pass_seen(&self->run, at)->early.end >=
                                              pass_seen(&self->run, last)->early.end))
            last = at;
    }
    return last;
}

/* Whether the task at `index` is a better one to delay than `best`. Critical work is best, and then
 * early work, whose delay must pass through more of the network. */
static bool is_better(const computed_schedule *self, size_t index, size_t best)
{
    const timing *own = &self->run.own[index];
    const timing *other = &self->run.own[best];
    bool is_critical = own->total_float <= 0 || self->results[index].is_on_longest_path;
    bool was_critical = other->total_float <= 0 || self->results[best].is_on_longest_path;
    if (is_critical != was_critical)
        return is_critical;
    if (!is_critical && own->total_float != other->total_float)
        return own->total_float < other->total_float;
    return own->early.start < other->early.start;
}

static const net_node *work_to_delay(const computed_schedule *self, const network_project *project)
{
    const network *net = &self->net;
    const net_node *best = NULL;
    for (const net_node *at = net->nodes; at < net->nodes + net->model->task_count; at++)
        if (is_candidate(at) && at->project == project && at->progress.remaining > 0 &&
            (!best || is_better(self, node_index(net, at), node_index(net, best))))
            best = at;
    return best;
}

/* Delays the task twice. The first delay uses up any slack between it and the last work, so that
 * the second is a fair test. */
static void measure(pass *run, net_node *delayed, critical_test *result)
{
    const timing *own = pass_seen(run, delayed);
    const timing *last = pass_seen(run, result->last);
    int64_t added = CRITICAL_TEST_DAYS * task_day_seconds(delayed->task->details);
    delayed->progress.expected_end = ANY_TIME;
    delayed->is_stretched = true;
    pass_forward(run);
    delayed->progress.remaining +=
        later(0, calendar_seconds_between(delayed->hours, own->early.end, last->early.end));
    pass_forward(run);
    period before = {own->early.end, last->early.end};
    delayed->progress.remaining += added;
    pass_forward(run);
    result->delay = own->early.end - before.start;
    result->moved = last->early.end - before.end;
}

bool critical_test_run(const computed_schedule *self, critical_test *result)
{
    *result = (critical_test){.last = last_work(self)};
    result->delayed = result->last ? work_to_delay(self, result->last->project) : NULL;
    if (!result->delayed)
        return true;
    arena scratch = {0};
    pass run;
    bool ok = pass_start(&run, &self->net, NULL, &scratch);
    net_node *delayed = &self->net.nodes[node_index(&self->net, result->delayed)];
    net_node kept = *delayed;
    if (ok)
        measure(&run, delayed, result);
    *delayed = kept;
    arena_free(&scratch);
    return ok;
}
