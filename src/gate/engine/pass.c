#include "gate/engine/pass.h"

constraint_effect constraint_effect_of(const net_node *at, size_t number)
{
    static const constraint_effect effects[CONSTRAINT_UNKNOWN + 1] = {
        [CONSTRAINT_START_ON] = {.holds_back = true, .presses = true},
        [CONSTRAINT_START_ON_OR_AFTER] = {.holds_back = true},
        [CONSTRAINT_START_ON_OR_BEFORE] = {.presses = true},
        [CONSTRAINT_FINISH_ON] = {.is_on_end = true, .holds_back = true, .presses = true},
        [CONSTRAINT_FINISH_ON_OR_AFTER] = {.is_on_end = true, .holds_back = true},
        [CONSTRAINT_FINISH_ON_OR_BEFORE] = {.is_on_end = true, .presses = true},
        [CONSTRAINT_MANDATORY_START] = {.is_mandatory = true},
        [CONSTRAINT_MANDATORY_FINISH] = {.is_on_end = true, .is_mandatory = true},
    };
    if (!at->is_constrained)
        return (constraint_effect){0};
    const task_details *own = at->task->details;
    constraint_effect effect = effects[own->constraint_kinds[number]];
    effect.date = date_seconds(own->constraint_dates[number]);
    bool is_past = effect.is_on_end ? node_is_complete(at) : node_is_started(at);
    return effect.date == ANY_TIME || is_past ? (constraint_effect){0} : effect;
}

period resources_from(const resource_work *work, int64_t start)
{
    period all = {NEVER, ANY_TIME};
    for (; work; work = work->next) {
        const calendar *hours = network_hours_of(work->calendar);
        all.start = sooner(all.start, start_after(hours, start, 0));
        all.end = later(all.end, end_after(hours, start, work->delay + work->duration));
    }
    return all;
}

period resources_until(const resource_work *work, int64_t end)
{
    period all = {NEVER, ANY_TIME};
    for (; work; work = work->next) {
        const calendar *hours = network_hours_of(work->calendar);
        all.start = sooner(all.start, start_after(hours, end, -work->delay - work->duration));
        all.end = later(all.end, end_after(hours, end, 0));
    }
    return all;
}

bool pass_start(pass *run, const network *net, const timing *pins, arena *pool)
{
    *run =
        (pass){net, net->model->program == PROGRAM_P6 ? &p6_rules : &project_rules, .pins = pins};
    run->own = arena_zeroed(pool, net->node_count + 1, sizeof *run->own);
    run->seen = pins ? arena_zeroed(pool, net->node_count + 1, sizeof *run->seen) : run->own;
    run->finishes = arena_zeroed(pool, 2 * net->project_count + 1, sizeof *run->finishes);
    return run->own && run->seen && run->finishes;
}

void pass_show(pass *run, size_t index)
{
    if (!run->pins)
        return;
    timing *seen = &run->seen[index];
    *seen = run->own[index];
    seen->early = period_or(run->pins[index].early, seen->early);
    seen->late = period_or(run->pins[index].late, seen->late);
}

/* Where a piece of work ends or ended. */
static int64_t end_of(const pass *run, const net_node *at)
{
    return node_is_complete(at) ? at->progress.actual.end : pass_seen(run, at)->early.end;
}

static void find_finishes(pass *run)
{
    const network *net = run->net;
    for (size_t i = 0; i < 2 * net->project_count; i++)
        run->finishes[i] = ANY_TIME;
    for (const net_node *at = net->nodes; at < net->nodes + net->node_count; at++) {
        if (at->role != ROLE_WORK)
            continue;
        int64_t *own = &run->finishes[at->project - net->projects];
        int64_t *shared = &run->finishes[net->project_count + at->project->group];
        *own = later(*own, end_of(run, at));
        *shared = later(*shared, *own);
    }
}

static bool takes_part(const net_node *at)
{
    return at->role != ROLE_SPAN && at->role != ROLE_LEFT_OUT;
}

void pass_forward(pass *run)
{
    const network *net = run->net;
    for (size_t i = 0; i < net->node_count; i++) {
        uint32_t index = net->order[i];
        if (takes_part(&net->nodes[index]))
            run->rules->place_early(run, &net->nodes[index], &run->own[index]);
        pass_show(run, index);
    }
    find_finishes(run);
}

static void pass_backward(pass *run)
{
    const network *net = run->net;
    for (size_t i = net->node_count; i-- > 0;) {
        uint32_t index = net->order[i];
        if (takes_part(&net->nodes[index]))
            run->rules->place_late(run, &net->nodes[index], &run->own[index]);
        pass_show(run, index);
    }
}

/* How far a task can slip before a successor must. One with no successor can slip to the end of its
 * project. */
static int64_t free_float_of(const pass *run, const net_node *at)
{
    int64_t least = NEVER;
    edge_walk walk = edges_out_of(run->net, at);
    for (const edge *link; (link = edge_next(&walk));)
        least = sooner(least, run->rules->slack(run, link));
    if (least == NEVER)
        least = calendar_seconds_between(at->hours, pass_seen(run, at)->early.end,
                                         pass_project_finish(run, at->project));
    bool is_within_total = run->rules->keeps_free_float_within_total;
    return later(
        is_within_total ? sooner(least, run->own[node_index(run->net, at)].total_float) : least, 0);
}

bool pass_run(pass *run, arena *pool)
{
    pass_forward(run);
    pass_backward(run);
    run->has_late_dates = true;
    if (!run->rules->settle(run, pool))
        return false;
    for (size_t i = 0; i < run->net->model->task_count; i++) {
        const net_node *at = &run->net->nodes[i];
        bool has_float =
            !node_is_complete(at) && at->role != ROLE_LEFT_OUT && at->role != ROLE_BRIDGE;
        run->own[i].total_float = has_float ? run->rules->total_float(run, at) : SCHEDULE_BLANK;
        run->own[i].free_float = node_is_open_work(at) ? free_float_of(run, at) : SCHEDULE_BLANK;
    }
    return true;
}

int64_t pass_finish(const pass *run)
{
    int64_t last = ANY_TIME;
    for (size_t i = 0; i < run->net->project_count; i++)
        if (run->net->projects[i].is_judged)
            last = later(last, run->finishes[i]);
    return last;
}
