/* Makes the nodes of a network, and refuses tasks that cannot be scheduled. */
#include "gate/engine/network.h"

#include <stdio.h>

enum { USUAL_DAY = 8 * SECONDS_PER_HOUR };

/* The stand-in calendar, which is the one that P6 uses where a calendar says nothing of any
 * weekday. */
static const shift usual_shift = {8 * 60, 16 * 60};
static const calendar usual_week = {
    .week = {{&usual_shift, 1},
             {&usual_shift, 1},
             {&usual_shift, 1},
             {&usual_shift, 1},
             {&usual_shift, 1}},
    .worked_before = {0, USUAL_DAY, 2 * USUAL_DAY, 3 * USUAL_DAY, 4 * USUAL_DAY, 5 * USUAL_DAY,
                      5 * USUAL_DAY, 5 * USUAL_DAY},
};

task_label task_label_of(const schedule *model, const schedule_task *task)
{
    const task_record *record = task->details->record;
    task_label made;
    bool needs_name = model->program == PROGRAM_MS_PROJECT && record->name.length;
    snprintf(made.text, sizeof made.text, "%s%s%s",
             text_show(task->id ? value_span(task->id) : record->code).text, needs_name ? " " : "",
             needs_name ? text_quote(record->name).text : "");
    return made;
}

bool network_refuse(const network *net, const net_node *at, fault *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fault_vat(error, (position){at->task->details->record->line, 1}, format, arguments);
    va_end(arguments);
    return fault_add_context(error, "task %s", task_label_of(net->model, at->task).text);
}

const calendar *network_hours_of(const schedule_calendar *source)
{
    bool is_usable = source && source->is_readable && calendar_week_seconds(&source->hours) > 0;
    return is_usable ? &source->hours : &usual_week;
}

bool network_take_calendar(net_node *user, const schedule_calendar *source, const calendar **hours,
                           fault *error)
{
    *hours = network_hours_of(source);
    if (*hours != &usual_week || (source && source->is_blank) || node_is_complete(user))
        return true;
    user->lacks_calendar = true;
    return !source || !source->is_readable ||
           fault_at(error, (position){source->line, 1},
                    "the calendar %s has no working time in its week, so nothing can be scheduled "
                    "on it",
                    text_quote(calendar_label(source)).text);
}

static int64_t remaining_of(const schedule *model, const schedule_task *task)
{
    const task_details *own = task->details;
    bool is_p6 = model->program == PROGRAM_P6;
    if (own->status == TASK_COMPLETE || (is_p6 && task->kind == KIND_MILESTONE))
        return 0;
    bool takes_whole = own->status == TASK_NOT_STARTED && own->duration != SCHEDULE_BLANK &&
                       (!is_p6 || own->remaining == SCHEDULE_BLANK);
    return takes_whole ? own->duration : own->remaining;
}

static task_progress task_progress_of(const schedule *model, const schedule_task *task)
{
    const task_details *own = task->details;
    const task_scheduling *scheduling = own->record->scheduling;
    schedule_dates actual = own->actual;
    if (own->status == TASK_COMPLETE)
        actual.end = date_or(task->end, own->project->data_date);
    if (own->status != TASK_NOT_STARTED)
        actual.start = date_or(task->start, actual.end);
    return (task_progress){period_of(actual),
                           remaining_of(model, task),
                           date_seconds(scheduling->resume),
                           date_seconds(scheduling->expected_end),
                           scheduling,
                           own->status};
}

static node_role role_of(const network *net, const net_node *at)
{
    const schedule_task *task = at->task;
    if (!at->project->is_needed)
        return ROLE_LEFT_OUT;
    if (task->details->is_inactive)
        return at->project->options->bridges_inactive_tasks && task->kind != KIND_SUMMARY
                   ? ROLE_BRIDGE
                   : ROLE_LEFT_OUT;
    if (task->kind == KIND_TASK || task->kind == KIND_MILESTONE)
        return ROLE_WORK;
    return net->model->program == PROGRAM_P6 ? ROLE_SPAN : ROLE_ROLL_UP;
}

static bool check_length(const network *net, const net_node *at, const char *what, int64_t length,
                         fault *error)
{
    if (length < 0)
        return network_refuse(net, at, error, "its %s is %s, so it cannot be scheduled", what,
                              length == SCHEDULE_BLANK ? "not given" : "negative");
    return length <= LONGEST_SCHEDULED ||
           network_refuse(net, at, error, "its %s is %lld hours, but the limit is %d", what,
                          (long long)(length / SECONDS_PER_HOUR), LIMIT_SCHEDULED_HOURS);
}

static bool check_resources(const network *net, net_node *at, fault *error)
{
    for (const resource_work *work = node_scheduling(at)->work; work; work = work->next) {
        const calendar *hours;
        if (!network_take_calendar(at, work->calendar, &hours, error) ||
            !check_length(net, at, "resource's work", work->duration, error) ||
            !check_length(net, at, "resource's lag", work->delay, error))
            return false;
    }
    return true;
}

static bool check_work(const network *net, net_node *at, fault *error)
{
    const task_progress *progress = &at->progress;
    if (node_is_started(at) &&
        (node_is_complete(at) ? progress->actual.end : progress->actual.start) == ANY_TIME)
        return network_refuse(net, at, error, "it has progress, but no actual date");
    if (node_is_complete(at))
        return true;
    return check_length(net, at, node_is_started(at) ? "remaining duration" : "duration",
                        progress->remaining, error) &&
           check_length(net, at, "levelling delay", node_scheduling(at)->levelling_delay, error) &&
           check_resources(net, at, error);
}

static bool add_node(network *net, uint32_t index, fault *error)
{
    const schedule_task *task = &net->model->tasks[index];
    net_node *added = &net->nodes[index];
    *added = (net_node){task, &net->projects[task->details->project->number], &calendar_of_clock,
                        task_progress_of(net->model, task), .gate = index};
    const constraint_kind *kinds = task->details->constraint_kinds;
    added->is_constrained = kinds[0] != CONSTRAINT_NONE || kinds[1] != CONSTRAINT_NONE;
    added->role = role_of(net, added);
    if (added->role == ROLE_LEFT_OUT)
        return true;
    if (!task->details->is_elapsed &&
        !network_take_calendar(added, task->details->calendar, &added->hours, error))
        return false;
    if (added->role == ROLE_ROLL_UP) {
        added->gate = (uint32_t)net->node_count++;
        net->nodes[added->gate] = *added;
        net->nodes[added->gate].role = ROLE_GATE;
    }
    return added->role != ROLE_WORK || check_work(net, added, error);
}

static bool add_nodes(network *net, arena *pool, fault *error)
{
    const schedule *model = net->model;
    size_t most = model->task_count + 1;
    for (size_t i = 0; i < model->task_count; i++)
        most += model->tasks[i].kind == KIND_SUMMARY;
    net->nodes = arena_zeroed(pool, most, sizeof *net->nodes);
    if (!net->nodes)
        return fault_out_of_memory(error);
    net->node_count = model->task_count;
    for (uint32_t i = 0; i < model->task_count; i++)
        if (!add_node(net, i, error))
            return false;
    return true;
}

bool network_build(network *net, schedule *model, arena *pool, fault *error)
{
    *net = (network){.model = model, .new_work_waits_until = ANY_TIME};
    return schedule_read_scheduling(model, error) && network_add_projects(net, pool, error) &&
           add_nodes(net, pool, error) && network_join(net, pool, error) &&
           network_sort(net, pool, error);
}
