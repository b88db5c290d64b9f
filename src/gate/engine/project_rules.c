/* How MS Project places a task. docs/reference/recomputing.md has these rules in words.
 *
 * A gate's early dates and a roll-up's late dates are not dates of work. They are the bounds that
 * the summary's own links and constraints put on each task in it. */
#include "gate/engine/pass.h"

/* Whether an edge joins a summary and a task in it, and so is no link. */
static bool is_outline(const edge *link)
{
    return !link->hours;
}

static bool is_typed(const net_node *at)
{
    return at->task->details->is_manual || at->task->details->record->is_stand_in;
}

/* The dates that were typed for a manual task, or that another project gave its stand-in. */
static period typed_dates(const net_node *at)
{
    schedule_dates typed = node_scheduling(at)->manual;
    schedule_dates forecast = at->task->details->record->forecast;
    return period_of(
        (schedule_dates){date_or(typed.start, forecast.start), date_or(typed.end, forecast.end)});
}

/* Whether the task is placed by its resources' calendars. A task with a calendar of its own works
 * only where that and its resources' calendars meet, which the engine does not reproduce. */
static bool follows_resources(const net_node *at)
{
    const task_details *own = at->task->details;
    return own->calendar == own->project->calendar && !own->is_elapsed && !is_typed(at) &&
           node_has_other_hours(at);
}

/* The dates of `length` of work from `start`. A milestone stays exactly where it is put, even
 * outside working hours. */
static period work_from(const net_node *at, int64_t start, int64_t length)
{
    if (!length)
        return (period){start, start};
    if (follows_resources(at))
        return resources_from(node_resources(at), start);
    return (period){start_after(at->hours, start, 0), end_after(at->hours, start, length)};
}

static period work_until(const net_node *at, int64_t end, int64_t length)
{
    if (!length)
        return (period){end, end};
    if (follows_resources(at))
        return resources_until(node_resources(at), end);
    return (period){start_after(at->hours, end, -length), end_after(at->hours, end, 0)};
}

static int64_t early_bound(const pass *run, const edge *link)
{
    period dates = run->seen[link->from].early;
    return moved_by(link->hours, edge_leaves_finish(link) ? dates.end : dates.start, link->lag);
}

static int64_t late_bound(const edge *link, period dates)
{
    return moved_by(link->hours, edge_enters_finish(link) ? dates.end : dates.start, -link->lag);
}

/* The bounds that links, summaries and a constraint put on a node's early dates. A start-to-finish
 * link or a constraint may put a task before the project's start. */
static bounds early_bounds(const pass *run, const net_node *at)
{
    bounds own = {{ANY_TIME, ANY_TIME}, DRIVEN_BY_START, DRIVEN_BY_START};
    bool may_precede_start = at->role != ROLE_WORK;
    edge_walk walk = edges_into(run->net, at);
    for (const edge *link; (link = edge_next(&walk));) {
        int64_t driver = link - run->net->edges;
        period above = run->seen[link->from].early;
        if (is_outline(link)) {
            bounds_raise(&own, false, above.start, driver);
            bounds_raise(&own, true, above.end, driver);
        } else if (above.start != ANY_TIME) {
            bounds_raise(&own, edge_enters_finish(link), early_bound(run, link), driver);
            may_precede_start |= link->type == LINK_SF;
        }
    }
    constraint_effect effect = constraint_effect_of(at, 0);
    if (effect.holds_back && at->role != ROLE_BRIDGE)
        bounds_raise(&own, effect.is_on_end, effect.date, DRIVEN_BY_CONSTRAINT);
    if (!may_precede_start && !effect.holds_back)
        bounds_raise(&own, false, at->project->start, DRIVEN_BY_START);
    if (at->role == ROLE_WORK)
        bounds_raise(&own, false, run->net->new_work_waits_until, DRIVEN_BY_START);
    return own;
}

static int64_t after_levelling(const net_node *at, int64_t start)
{
    const task_scheduling *own = node_scheduling(at);
    if (!own->levelling_delay)
        return start;
    int64_t first = start_after(at->hours, start, 0);
    return own->delay_is_elapsed ? first + own->levelling_delay
                                 : start_after(at->hours, first, own->levelling_delay);
}

static void place_new_work(const net_node *at, bounds own, timing *result)
{
    int64_t length = result->length;
    result->driver = own.start_driver;
    result->early = own.at.start == ANY_TIME ? own.at : work_from(at, own.at.start, length);
    if (own.at.start == ANY_TIME || own.at.end > result->early.end) {
        result->early = work_until(at, own.at.end, length);
        result->driver = own.end_driver;
    }
    if (node_scheduling(at)->levelling_delay)
        result->early = work_from(at, after_levelling(at, result->early.start), length);
    constraint_effect effect = constraint_effect_of(at, 0);
    int64_t held_at = effect.is_on_end ? result->early.end : result->early.start;
    if (!effect.presses || !at->project->options->honours_constraints || held_at <= effect.date)
        return;
    result->early = (effect.is_on_end ? work_until : work_from)(at, effect.date, length);
    result->driver = DRIVEN_BY_CONSTRAINT;
}

/* Places work that has begun. The rest of it follows what was done, or resumes on the date to which
 * it was moved. */
static void place_started_work(const net_node *at, timing *result)
{
    const task_progress *progress = &at->progress;
    int64_t done = later(node_scheduling(at)->actual_duration, 0);
    int64_t resume = progress->resume != ANY_TIME
                         ? progress->resume
                         : moved_by(at->hours, progress->actual.start, done);
    result->early = (period){progress->actual.start, work_from(at, resume, result->length).end};
    result->driver = DRIVEN_BY_OTHER;
}

/* The early dates of a summary, which reach over all that is in it. */
static period gathered_early(const pass *run, const net_node *at)
{
    period all = {NEVER, ANY_TIME};
    edge_walk walk = edges_into(run->net, at);
    for (const edge *link; (link = edge_next(&walk));) {
        period part = run->seen[link->from].early;
        if (link->from != at->gate)
            period_widen(&all, part);
    }
    if (all.start != NEVER)
        return all;
    int64_t start = later(run->seen[at->gate].early.start, at->project->start);
    return (period){start, start};
}

static bool is_as_late_as_possible(const pass *run, const net_node *at)
{
    return run->has_late_dates && node_has_constraint(at, CONSTRAINT_AS_LATE_AS_POSSIBLE);
}

static void place_early(const pass *run, const net_node *at, timing *result)
{
    period typed = is_typed(at) ? typed_dates(at) : (period){ANY_TIME, ANY_TIME};
    bool is_fixed = typed.start != ANY_TIME && typed.end != ANY_TIME;
    bounds own = at->role == ROLE_ROLL_UP ? (bounds){0} : early_bounds(run, at);
    result->length = at->role == ROLE_WORK ? at->progress.remaining : 0;
    result->driver = DRIVEN_BY_OTHER;
    if (at->role == ROLE_GATE)
        result->early = (period){later(own.at.start, typed.start), own.at.end};
    else if (at->role == ROLE_BRIDGE)
        result->early.start = result->early.end = later(own.at.start, own.at.end);
    else if (at->role == ROLE_WORK && node_is_complete(at))
        result->early = at->progress.actual;
    else if (is_fixed)
        result->early = at->is_stretched ? work_from(at, typed.start, result->length) : typed;
    else if (at->role == ROLE_ROLL_UP)
        result->early = gathered_early(run, at);
    else if (node_is_started(at))
        place_started_work(at, result);
    else
        place_new_work(at, own, result);
    if (at->role == ROLE_WORK && !is_fixed && !node_is_started(at) &&
        is_as_late_as_possible(run, at) && result->late.start > result->early.start) {
        result->early = result->late;
        result->driver = DRIVEN_BY_CONSTRAINT;
    }
}

/* The late dates of the work that is left. They differ from those that are shown, since started
 * work shows its actual start as its late start. */
static period late_of_rest(const pass *run, const net_node *at)
{
    period dates = pass_seen(run, at)->late;
    if (at->role == ROLE_WORK && node_is_started(at))
        dates.start = work_until(at, dates.end, at->progress.remaining).start;
    return dates;
}

static bool holds_predecessor(const pass *run, const edge *link)
{
    const net_node *from = &run->net->nodes[link->from];
    const net_node *to = &run->net->nodes[link->to];
    bool has_begun = from->role == ROLE_WORK && (node_is_started(from) || is_typed(from));
    return !(to->role == ROLE_WORK && node_is_complete(to)) &&
           (edge_leaves_finish(link) || !has_begun);
}

static period late_bounds(const pass *run, const net_node *at, bool *has_successor)
{
    period own = {NEVER, NEVER};
    edge_walk walk = edges_out_of(run->net, at);
    for (const edge *link; (link = edge_next(&walk));) {
        period next = late_of_rest(run, &run->net->nodes[link->to]);
        if (is_outline(link))
            own = (period){sooner(own.start, next.start), sooner(own.end, next.end)};
        else if (holds_predecessor(run, link) && next.start != NEVER)
            bounds_lower(&own, edge_leaves_finish(link), late_bound(link, next));
    }
    *has_successor = own.start != NEVER || own.end != NEVER;
    constraint_effect effect = constraint_effect_of(at, 0);
    int64_t deadline = date_seconds(node_scheduling(at)->deadline);
    if (at->role == ROLE_BRIDGE)
        return own;
    if (effect.presses && effect.holds_back && at->project->options->honours_constraints)
        own = (period){NEVER, NEVER};
    if (effect.presses)
        bounds_lower(&own, effect.is_on_end, effect.date);
    bounds_lower(&own, true, deadline == ANY_TIME ? NEVER : deadline);
    return own;
}

/* The late dates of a summary, which reach over the open work in it. */
static period gathered_late(const pass *run, const net_node *at)
{
    period all = {NEVER, ANY_TIME};
    edge_walk walk = edges_out_of(run->net, at);
    for (const edge *link; (link = edge_next(&walk));) {
        const net_node *part = &run->net->nodes[link->to];
        period dates = late_of_rest(run, part);
        bool is_done = part->role == ROLE_WORK && node_is_complete(part);
        if (part->role != ROLE_ROLL_UP && !is_done)
            period_widen(&all, dates);
    }
    return all;
}

static void place_late_work(const pass *run, const net_node *at, timing *result)
{
    const scheduling_options *options = at->project->options;
    bool has_successor;
    period own = late_bounds(run, at, &has_successor);
    bounds_lower(&own, true,
                 date_is_given(options->must_finish_by) ? date_seconds(options->must_finish_by)
                                                        : pass_project_finish(run, at->project));
    if (!has_successor && options->open_ends_are_critical)
        bounds_lower(&own, true, pass_seen(run, at)->early.end);
    result->late = work_until(at, own.end, result->length);
    if (is_typed(at))
        result->late.end = own.end;
    if (own.start < result->late.start)
        result->late = work_from(at, own.start, result->length);
    if (node_is_started(at))
        result->late.start = at->progress.actual.start;
}

static void place_late(const pass *run, const net_node *at, timing *result)
{
    bool has_successor;
    if (at->role == ROLE_GATE) {
        result->late = gathered_late(run, at);
    } else if (at->role != ROLE_WORK) {
        period own = late_bounds(run, at, &has_successor);
        int64_t both = sooner(own.start, own.end);
        result->late = at->role == ROLE_BRIDGE ? (period){both, both} : own;
    } else if (node_is_complete(at)) {
        result->late = at->progress.actual;
    } else {
        place_late_work(run, at, result);
    }
}

static int64_t total_float(const pass *run, const net_node *at)
{
    const timing *own = pass_seen(run, at);
    int64_t at_finish = calendar_seconds_between(at->hours, own->early.end, own->late.end);
    if (node_is_started(at))
        return at_finish;
    return sooner(at_finish,
                  calendar_seconds_between(at->hours, own->early.start, own->late.start));
}

/* The early dates of the task that a link leads to. For a summary they are the roll-up's, since the
 * link enters the gate, whose dates are only bounds. */
static period early_of_target(const pass *run, const edge *link)
{
    return run->seen[run->net->nodes[link->to].task - run->net->model->tasks].early;
}

/* The links out of a summary limit the slack of each task in it, through `free_until`. */
static int64_t slack(const pass *run, const edge *link)
{
    const net_node *from = &run->net->nodes[link->from];
    const net_node *to = &run->net->nodes[link->to];
    period own = run->seen[link->from].early;
    period next = early_of_target(run, link);
    if (is_outline(link)) {
        int64_t limit = run->own[link->to].free_until;
        return limit == NEVER ? NEVER : calendar_seconds_between(from->hours, own.end, limit);
    }
    if ((to->role == ROLE_WORK && node_is_complete(to)) || next.start == ANY_TIME)
        return NEVER;
    return calendar_seconds_between(from->hours, edge_leaves_finish(link) ? own.end : own.start,
                                    late_bound(link, next));
}

static bool drives(const pass *run, const edge *link)
{
    const net_node *from = &run->net->nodes[link->from];
    const net_node *to = &run->net->nodes[link->to];
    period own = run->seen[link->from].early;
    period next = run->seen[link->to].early;
    if (to->role == ROLE_ROLL_UP)
        return from->role != ROLE_GATE && own.end == next.end;
    bool is_on_end = !is_outline(link) && edge_enters_finish(link);
    int64_t held_at = is_on_end ? next.end : next.start;
    if (own.start == ANY_TIME || held_at == ANY_TIME ||
        (to->role == ROLE_WORK && node_is_started(to)))
        return false;
    int64_t bound = is_outline(link) ? own.start : early_bound(run, link);
    return calendar_seconds_between(to->hours, after_levelling(to, bound), held_at) <= 0;
}

/* How late a task in a summary can end and delay none of the summary's successors. An outer summary
 * comes earlier in the file, so its own limit is already known. */
static int64_t free_until(const pass *run, const net_node *summary)
{
    int64_t limit = NEVER;
    edge_walk walk = edges_out_of(run->net, summary);
    for (const edge *link; (link = edge_next(&walk));) {
        if (is_outline(link))
            limit = sooner(limit, run->own[link->to].free_until);
        else if (edge_leaves_finish(link) && early_of_target(run, link).start != ANY_TIME)
            limit = sooner(limit, late_bound(link, early_of_target(run, link)));
    }
    return limit;
}

static bool settle(pass *run, arena *pool)
{
    (void)pool;
    const network *net = run->net;
    bool moves_work = false;
    for (size_t i = 0; i < net->node_count; i++)
        moves_work |= node_has_constraint(&net->nodes[i], CONSTRAINT_AS_LATE_AS_POSSIBLE);
    if (moves_work)
        pass_forward(run);
    for (size_t i = 0; i < net->model->task_count; i++) {
        if (net->nodes[i].role != ROLE_ROLL_UP)
            continue;
        run->own[i].free_until = free_until(run, &net->nodes[i]);
        period open = run->own[net->nodes[i].gate].late;
        run->own[i].late = open.start == NEVER ? run->own[i].early : open;
        pass_show(run, i);
    }
    return true;
}

const program_rules project_rules = {place_early, place_late, total_float, slack,
                                     drives,      settle,     true};
