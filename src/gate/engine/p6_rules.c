/* How Primavera P6 places an activity. docs/reference/recomputing.md has these rules in words. */
#include "gate/engine/pass.h"

static const net_node *source_of(const pass *run, const edge *link)
{
    return &run->net->nodes[link->from];
}

static const net_node *target_of(const pass *run, const edge *link)
{
    return &run->net->nodes[link->to];
}

static bool is_finish_milestone(const net_node *at)
{
    return at->task->details->record->is_finish_milestone;
}

/* The actual date at the predecessor's end of the link, or ANY_TIME if that is still to come. */
static int64_t actual_at_source(const net_node *from, const edge *link)
{
    if (edge_leaves_finish(link))
        return node_is_complete(from) ? from->progress.actual.end : ANY_TIME;
    return node_is_started(from) ? from->progress.actual.start : ANY_TIME;
}

static const calendar *lag_hours(const net_node *from, const edge *link)
{
    return link->lag ? link->hours : from->hours;
}

/* The part of a lag that is still to run. A lag runs from the actual date, so by the data date some
 * or all of it has passed. An actual date after the data date holds nothing back, unless the
 * project goes by actual dates. */
static int64_t lag_left(const net_node *from, const edge *link)
{
    int64_t actual = actual_at_source(from, link);
    if (actual == ANY_TIME)
        return link->lag;
    int64_t passed =
        calendar_seconds_between(lag_hours(from, link), actual, from->project->data_date);
    if (from->project->options->progress != PROGRESS_USES_ACTUAL_DATES)
        passed = later(passed, 0);
    return later(0, link->lag - passed);
}

/* Whether progress has put the link out of force. Without retained logic, work that has begun no
 * longer waits for a predecessor to let it begin. */
static bool is_overridden(const pass *run, const edge *link)
{
    const net_node *to = target_of(run, link);
    return to->project->options->progress != PROGRESS_RETAINS_LOGIC &&
           (edge_enters_finish(link) ? node_is_complete(to) : node_is_started(to));
}

static bool is_in_force(const pass *run, const edge *link)
{
    return source_of(run, link)->role == ROLE_WORK && target_of(run, link)->role == ROLE_WORK &&
           !is_overridden(run, link);
}

static bool lags_from_actual_start(const pass *run, const edge *link)
{
    return !edge_leaves_finish(link) && node_is_started(source_of(run, link)) &&
           target_of(run, link)->project->options->lags_from_actual_start;
}

/* The earliest that the successor's end of the link can be. */
static int64_t early_bound(const pass *run, const edge *link)
{
    const net_node *from = source_of(run, link);
    period dates = pass_seen(run, from)->early;
    int64_t base = edge_leaves_finish(link) ? dates.end : dates.start;
    if (lags_from_actual_start(run, link))
        base = from->project->data_date;
    return moved_by(lag_hours(from, link), base, lag_left(from, link));
}

/* The latest that the predecessor's end of the link can be, if the successor has these dates. */
static int64_t late_bound(const pass *run, const edge *link, period dates)
{
    const net_node *from = source_of(run, link);
    return moved_by(lag_hours(from, link), edge_enters_finish(link) ? dates.end : dates.start,
                    -lag_left(from, link));
}

/* The dates of `length` of work that starts as soon as it can from `start`, and in the next
 * function of work that ends as late as it can by `end`. */
static period work_from(const net_node *at, int64_t start, int64_t length)
{
    if (node_resources(at))
        return resources_from(node_resources(at), start);
    int64_t first =
        is_finish_milestone(at) ? touch_from(at->hours, start) : start_after(at->hours, start, 0);
    return (period){first, length ? end_after(at->hours, first, length) : first};
}

static period work_until(const net_node *at, int64_t end, int64_t length)
{
    if (node_resources(at))
        return resources_until(node_resources(at), end);
    bool is_start_milestone = at->task->kind == KIND_MILESTONE && !is_finish_milestone(at);
    int64_t last = is_start_milestone ? touch_until(at->hours, end) : end_after(at->hours, end, 0);
    return (period){length ? start_after(at->hours, last, -length) : last, last};
}

/* As work_from() and work_until(), for work that a link or a constraint holds by its other end.
 * That end stays where it is held. */
static period work_ending_from(const net_node *at, int64_t end, int64_t length)
{
    int64_t last = touch_from(at->hours, end);
    if (!length)
        return work_from(at, last, 0);
    return (period){work_until(at, last, length).start, last};
}

static period work_starting_until(const net_node *at, int64_t start, int64_t length)
{
    int64_t first = touch_until(at->hours, start);
    if (!length)
        return work_until(at, first, 0);
    return (period){first, work_from(at, first, length).end};
}

static bounds early_bounds(const pass *run, const net_node *at)
{
    const network_project *project = at->project;
    bounds own = {{node_is_started(at) ? project->data_date : project->start, ANY_TIME},
                  DRIVEN_BY_START,
                  DRIVEN_BY_START};
    edge_walk walk = edges_into(run->net, at);
    for (const edge *link; (link = edge_next(&walk));)
        if (is_in_force(run, link))
            bounds_raise(&own, edge_enters_finish(link), early_bound(run, link),
                         link - run->net->edges);
    for (size_t i = 0; i < CONSTRAINTS_PER_TASK; i++) {
        constraint_effect effect = constraint_effect_of(at, i);
        if (effect.holds_back)
            bounds_raise(&own, effect.is_on_end, effect.date, DRIVEN_BY_CONSTRAINT);
    }
    if (at->progress.status == TASK_IN_PROGRESS)
        bounds_raise(&own, false, at->progress.resume, DRIVEN_BY_OTHER);
    if (!node_is_started(at) && !project->options->ignores_other_projects)
        bounds_raise(&own, is_finish_milestone(at),
                     date_seconds(node_scheduling(at)->external.start), DRIVEN_BY_OTHER);
    return own;
}

/* The length of the work that is left, if it starts at `start`. An expected finish takes the place
 * of the remaining duration. */
static int64_t length_from(const net_node *at, int64_t start)
{
    int64_t expected = at->progress.expected_end;
    if (expected == ANY_TIME || at->project->options->ignores_expected_finish ||
        at->task->kind == KIND_MILESTONE)
        return at->progress.remaining;
    return later(0, calendar_seconds_between(at->hours, start, expected));
}

/* Puts the work where a mandatory constraint demands. Returns false if it has none. */
static bool place_mandatory(const net_node *at, int64_t length, period *dates)
{
    for (size_t i = 0; i < CONSTRAINTS_PER_TASK; i++) {
        constraint_effect effect = constraint_effect_of(at, i);
        if (!effect.is_mandatory)
            continue;
        *dates = effect.is_on_end ? work_until(at, effect.date, length)
                                  : work_from(at, effect.date, length);
        return true;
    }
    return false;
}

static void place_early(const pass *run, const net_node *at, timing *result)
{
    bounds own = early_bounds(run, at);
    result->driver = own.start_driver;
    if (node_is_complete(at)) {
        result->early.start = result->early.end = later(own.at.start, own.at.end);
        result->driver = own.at.end > own.at.start ? own.end_driver : own.start_driver;
        return;
    }
    result->length = length_from(at, own.at.start);
    result->early = work_from(at, own.at.start, result->length);
    if (own.at.end > result->early.end) {
        result->early = work_ending_from(at, own.at.end, result->length);
        result->driver = own.end_driver;
    }
    if (!place_mandatory(at, result->length, &result->early))
        return;
    result->driver = DRIVEN_BY_CONSTRAINT;

    /* Nothing is scheduled before the data date, not even by a mandatory constraint. */
    if (result->early.start < at->project->data_date)
        result->early = work_from(at, at->project->data_date, result->length);
}

static int64_t project_deadline(const pass *run, const network_project *project)
{
    int64_t must_finish_by = date_seconds(project->options->must_finish_by);
    return must_finish_by != ANY_TIME ? must_finish_by
                                      : later(pass_shared_finish(run, project), project->data_date);
}

/* Gives the bound that a link puts on its predecessor's late dates, or returns false if it puts
 * none. In a project that goes by actual dates, an overridden link binds by its successor's actual
 * ones. */
static bool late_bound_of(const pass *run, const edge *link, int64_t *bound)
{
    const net_node *to = target_of(run, link);
    bool uses_actual = to->project->options->progress == PROGRESS_USES_ACTUAL_DATES &&
                       to->role == ROLE_WORK && is_overridden(run, link);
    period dates = uses_actual ? to->progress.actual : pass_seen(run, to)->late;
    if (uses_actual ? (edge_enters_finish(link) ? dates.end : dates.start) == ANY_TIME
                    : !is_in_force(run, link))
        return false;
    *bound = late_bound(run, link, dates);
    return true;
}

static period late_bounds(const pass *run, const net_node *at)
{
    const scheduling_options *options = at->project->options;
    period own = {NEVER, project_deadline(run, at->project)};
    bool has_successor = false;
    edge_walk walk = edges_out_of(run->net, at);
    int64_t bound;
    for (const edge *link; (link = edge_next(&walk));) {
        has_successor |= target_of(run, link)->role == ROLE_WORK;
        if (late_bound_of(run, link, &bound))
            bounds_lower(&own, edge_leaves_finish(link), bound);
    }
    if (!has_successor && options->open_ends_are_critical && !node_is_complete(at))
        bounds_lower(&own, true, pass_seen(run, at)->early.end);
    for (size_t i = 0; i < CONSTRAINTS_PER_TASK; i++) {
        constraint_effect effect = constraint_effect_of(at, i);
        if (effect.presses)
            bounds_lower(&own, effect.is_on_end, effect.date);
    }
    int64_t external = date_seconds(node_scheduling(at)->external.end);
    if (external != ANY_TIME && !options->ignores_other_projects)
        bounds_lower(&own, true, external);
    return own;
}

/* The one instant that complete work takes in the backward pass, which is the earlier of its two
 * bounds. Real exports show one exception: P6 keeps the bound on the finish where the bound on the
 * start falls on the last working day before it. */
static int64_t late_place_of_complete(const net_node *at, period own)
{
    bool is_that_day =
        own.start < own.end && start_after(at->hours, own.end, 0) == own.end &&
        own.start == start_after(at->hours, own.end, -task_day_seconds(at->task->details)) &&
        own.start / SECONDS_PER_DAY == end_after(at->hours, own.end, 0) / SECONDS_PER_DAY;
    return is_that_day ? own.end : sooner(own.start, own.end);
}

static void place_late(const pass *run, const net_node *at, timing *result)
{
    period own = late_bounds(run, at);
    if (node_is_complete(at)) {
        result->late.start = result->late.end = late_place_of_complete(at, own);
        return;
    }
    result->late = work_until(at, own.end, result->length);
    if (own.start < result->late.start)
        result->late = work_starting_until(at, own.start, result->length);
    place_mandatory(at, result->length, &result->late);
}

static int64_t total_float(const pass *run, const net_node *at)
{
    const timing *own = pass_seen(run, at);
    return float_by_rule(at->project->options->floats,
                         calendar_seconds_between(at->hours, own->early.start, own->late.start),
                         calendar_seconds_between(at->hours, own->early.end, own->late.end));
}

static int64_t slack(const pass *run, const edge *link)
{
    if (!is_in_force(run, link))
        return NEVER;
    const net_node *from = source_of(run, link);
    period own = pass_seen(run, from)->early;
    return calendar_seconds_between(
        from->hours, edge_leaves_finish(link) ? own.end : own.start,
        late_bound(run, link, pass_seen(run, target_of(run, link))->early));
}

static bool drives(const pass *run, const edge *link)
{
    if (!is_in_force(run, link) || lags_from_actual_start(run, link))
        return false;
    const net_node *to = target_of(run, link);
    period dates = pass_seen(run, to)->early;
    return calendar_seconds_between(to->hours, early_bound(run, link),
                                    edge_enters_finish(link) ? dates.end : dates.start) <= 0;
}

/* Moves the work later by its free float, so that no successor moves. */
static void place_as_late_as_possible(const pass *run, const net_node *at, timing *result)
{
    period own = {NEVER, NEVER};
    edge_walk walk = edges_out_of(run->net, at);
    for (const edge *link; (link = edge_next(&walk));)
        if (is_in_force(run, link))
            bounds_lower(&own, edge_leaves_finish(link),
                         late_bound(run, link, pass_seen(run, target_of(run, link))->early));
    if (own.end == NEVER)
        own.end = pass_project_finish(run, at->project);
    period moved = work_until(at, own.end, result->length);
    if (own.start < moved.start)
        moved = work_starting_until(at, own.start, result->length);
    if (moved.end <= result->early.end)
        return;
    result->early = moved;
    result->driver = DRIVEN_BY_CONSTRAINT;
}

static bool settle(pass *run, arena *pool)
{
    const network *net = run->net;
    for (size_t i = net->node_count; i-- > 0;) {
        const net_node *at = &net->nodes[net->order[i]];
        if (!node_is_open_work(at) || !node_has_constraint(at, CONSTRAINT_AS_LATE_AS_POSSIBLE))
            continue;
        place_as_late_as_possible(run, at, &run->own[net->order[i]]);
        pass_show(run, net->order[i]);
    }
    return p6_place_spans(run, pool);
}

const program_rules p6_rules = {place_early, place_late, total_float, slack, drives, settle, false};
