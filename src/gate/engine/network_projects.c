/* The projects of a network: those that are judged, and those that links join them to. */
#include "gate/engine/network.h"

/* Returns the first project of a group. The groups are a union-find forest. */
static uint32_t group_of(network_project *projects, uint32_t number)
{
    while (projects[number].group != number)
        number = projects[number].group = projects[projects[number].group].group;
    return number;
}

static void join_groups(network *net, const schedule_task *task)
{
    for (size_t i = 0; i < task->link_count; i++) {
        if (task->links[i].predecessor == NO_TASK)
            continue;
        const schedule_task *from = &net->model->tasks[task->links[i].predecessor];
        uint32_t one = group_of(net->projects, task->details->project->number);
        uint32_t other = group_of(net->projects, from->details->project->number);
        net->projects[one > other ? one : other].group = one > other ? other : one;
    }
}

static void mark_needed(network *net)
{
    network_project *projects = net->projects;
    for (uint32_t i = 0; i < net->project_count; i++) {
        projects[i].group = group_of(projects, i);
        projects[projects[i].group].is_needed |= projects[i].is_judged;
    }
    for (size_t i = 0; i < net->project_count; i++)
        projects[i].is_needed = projects[projects[i].group].is_needed;
}

static bool date_project(const network *net, network_project *project, fault *error)
{
    bool is_p6 = net->model->program == PROGRAM_P6;
    int64_t start = date_seconds(project->options->start);
    int64_t data_date = is_p6 ? date_seconds(project->source->data_date) : ANY_TIME;
    project->data_date = data_date == ANY_TIME ? start : data_date;
    project->start = later(start, data_date);
    return project->start != ANY_TIME || !project->is_needed ||
           fault_at(error, (position){project->source->line, 1},
                    "the project has no %s to schedule from",
                    is_p6 ? "data date and no planned start" : "<StartDate>");
}

bool network_add_projects(network *net, arena *pool, fault *error)
{
    const schedule *model = net->model;
    net->project_count = model->last_project ? model->last_project->number + 1 : 0;
    net->projects = arena_zeroed(pool, net->project_count + 1, sizeof *net->projects);
    if (!net->projects)
        return fault_out_of_memory(error);
    for (const schedule_project *each = model->first_project; each; each = each->next)
        net->projects[each->number] =
            (network_project){each, &each->options, .group = each->number};
    for (size_t i = 0; i < model->task_count; i++) {
        const schedule_task *task = &model->tasks[i];
        net->projects[task->details->project->number].is_judged |= task->node != NULL;
        if (net->project_count > 1)
            join_groups(net, task);
    }
    mark_needed(net);
    for (size_t i = 0; i < net->project_count; i++)
        if (!date_project(net, &net->projects[i], error))
            return false;
    return true;
}
