/* Runs the engine from start to end, and answers simple questions about the result. */
#include "gate/engine/computed.h"

static bool is_in_range(period dates)
{
    return dates.start > 0 && dates.end < CALENDAR_END && dates.start < CALENDAR_END &&
           dates.end > 0;
}

static bool check_range(const computed_schedule *self, fault *error)
{
    const network *net = &self->net;
    for (size_t i = 0; i < net->node_count; i++) {
        const net_node *at = &net->nodes[net->order[i]];
        const timing *own = &self->run.own[net->order[i]];
        if (node_is_open_work(at) && !(is_in_range(own->early) && is_in_range(own->late)))
            return network_refuse(net, at, error, "it would not fall within the years 1 to 9999");
    }
    return true;
}

/* Refuses a schedule with no task, or with a repeated id, since results are listed by id. */
static bool check_ids(const schedule *model, fault *error)
{
    arena scratch = {0};
    hash_map seen;
    bool ok = hash_map_init(&seen, &scratch, model->task_count) || fault_out_of_memory(error);
    bool has_task = false;
    for (const schedule_task *task = model->tasks; ok && task < model->tasks + model->task_count;
         task++) {
        if (!task->node)
            continue;
        const void **slot = hash_map_slot(&seen, value_span(task->id));
        if (!slot)
            ok = fault_out_of_memory(error);
        else if (*slot)
            ok = fault_at(error, (position){task->details->record->line, 1},
                          "two tasks have the id %s", text_quote(value_span(task->id)).text);
        else
            *slot = task;
        has_task = true;
    }
    arena_free(&scratch);
    return ok && (has_task || fault_set(error, "there is no task to schedule"));
}

computed_schedule *schedule_compute(schedule *model, arena *pool, fault *error)
{
    computed_schedule *self = arena_zeroed(pool, 1, sizeof *self);
    if (!self) {
        fault_out_of_memory(error);
        return NULL;
    }
    if (!check_ids(model, error) || !network_build(&self->net, model, pool, error))
        return NULL;
    if (!pass_start(&self->run, &self->net, NULL, pool) || !pass_run(&self->run, pool) ||
        !computed_find_differences(self, pool)) {
        fault_out_of_memory(error);
        return NULL;
    }
    computed_mark_longest_path(self);
    return check_range(self, error) ? self : NULL;
}

bool computed_is_critical(const computed_schedule *self, size_t index)
{
    const scheduling_options *options = self->net.nodes[index].project->options;
    int64_t total_float = self->run.own[index].total_float;
    if (options->critical_is_longest_path)
        return self->results[index].is_on_longest_path;
    return total_float != SCHEDULE_BLANK && total_float <= options->critical_float;
}

int64_t computed_stored_finish(const computed_schedule *self)
{
    int64_t last = ANY_TIME;
    for (size_t i = 0; i < self->net.model->task_count; i++) {
        const net_node *at = &self->net.nodes[i];
        if (at->role == ROLE_WORK && at->task->node && !at->task->details->is_unscheduled)
            last = later(last, date_seconds(at->task->end));
    }
    return last;
}
