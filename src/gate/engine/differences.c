/* Compares the stored figures with the recomputed ones, and tells first causes from the rest. */
#include "gate/engine/causes.h"

static const timing nothing_stored = {
    {ANY_TIME, ANY_TIME}, {ANY_TIME, ANY_TIME},         SCHEDULE_BLANK,
    SCHEDULE_BLANK,       .free_float = SCHEDULE_BLANK,
};

/* The stored duration that should equal the length of the work that is left. */
static int64_t stored_length(const network *net, const net_node *at)
{
    const task_details *own = at->task->details;
    int64_t done = node_scheduling(at)->actual_duration;
    if (at->task->kind != KIND_TASK)
        return SCHEDULE_BLANK;
    if (net->model->program == PROGRAM_P6)
        return node_is_started(at) || at->project->options->unlinks_durations ? own->remaining
                                                                              : own->duration;
    if (!node_is_started(at))
        return own->remaining;
    return own->duration == SCHEDULE_BLANK || done == SCHEDULE_BLANK ? SCHEDULE_BLANK
                                                                     : own->duration - done;
}

/* The stored figures of a task that are to be compared. Those of a summary or a level of effort are
 * only its early dates, since its late dates and floats steer nothing. */
static timing stored_timing(const network *net, const net_node *at)
{
    const task_details *own = at->task->details;
    timing stored = nothing_stored;
    if (node_is_complete(at) || at->role == ROLE_GATE || at->role >= ROLE_BRIDGE)
        return stored;
    stored.early = period_of(own->record->forecast);
    if (at->role == ROLE_ROLL_UP || at->role == ROLE_SPAN)
        return stored;
    stored.late = period_of(node_scheduling(at)->late);
    stored.total_float = own->total_float;
    stored.free_float = node_scheduling(at)->free_float;
    stored.length = stored_length(net, at);
    return stored;
}

int64_t timing_figure(const timing *own, figure_kind kind)
{
    const int64_t figures[FIGURE_COUNT] = {
        own->early.start, own->early.end,  own->late.start, own->late.end,
        own->total_float, own->free_float, own->length,
    };
    return figures[kind];
}

/* Whether a stored figure agrees with the computed one. A date may be at either edge of a break
 * between two working periods, but not within the break. Files round lengths, so those may differ
 * by less than a minute. */
static bool is_same(const net_node *at, figure_kind kind, int64_t stored, int64_t computed)
{
    if (stored == computed || stored == SCHEDULE_BLANK || computed == SCHEDULE_BLANK)
        return true;
    if (kind >= FIGURE_TOTAL_FLOAT)
        return stored > computed - 60 && stored < computed + 60;
    return calendar_seconds_between(at->hours, stored, computed) == 0 &&
           (touch_from(at->hours, stored) == stored || stored == at->project->data_date);
}

static figure_set differing_figures(const net_node *at, const timing *stored,
                                    const timing *computed)
{
    figure_set set = 0;
    for (figure_kind kind = 0; kind < FIGURE_COUNT; kind++)
        if (!is_same(at, kind, timing_figure(stored, kind), timing_figure(computed, kind)))
            set |= (figure_set)(1U << kind);
    return set;
}

static void judge_task(computed_schedule *self, size_t index)
{
    const net_node *at = &self->net.nodes[index];
    task_result *result = &self->results[index];
    result->differing = differing_figures(at, &self->stored[index], &self->run.own[index]);
    figure_set own = result->differing
                         ? result->differing &
                               differing_figures(at, &self->stored[index], &self->check.own[index])
                         : 0;
    result->cause = find_cause(self, index, own);
    if (result->cause == CAUSE_NONE)
        result->standing = result->differing ? STANDING_FOLLOWS_WRONG : STANDING_AGREES;
    else
        result->standing = cause_is_fault(result->cause) ? STANDING_WRONG : STANDING_UNASSESSED;
    if (result->cause != CAUSE_NONE)
        result->differing = own;
}

/* Marks as not assessed the tasks that a doubt may have reached. Every late date depends on the
 * finish, so one doubt reaches all tasks that differ. If some task could only be placed by a guess,
 * the doubt reaches those that agree too. */
static void spread_doubt(computed_schedule *self)
{
    size_t count = self->net.model->task_count;
    bool has_guess = false;
    for (size_t i = 0; i < count; i++) {
        self->has_doubt |= cause_moves_dates(self->results[i].cause, self->results[i].differing);
        has_guess |= self->results[i].cause >= CAUSE_NO_CALENDAR;
    }
    for (size_t i = 0; i < count; i++) {
        task_standing *standing = &self->results[i].standing;
        bool is_open = self->stored[i].early.end != ANY_TIME;
        if ((*standing == STANDING_FOLLOWS_WRONG && self->has_doubt) ||
            (*standing == STANDING_AGREES && has_guess && is_open))
            *standing = STANDING_FOLLOWS_UNASSESSED;
    }
}

static void count_standings(computed_schedule *self)
{
    memset(self->counts, 0, sizeof self->counts);
    for (size_t i = 0; i < self->net.model->task_count; i++)
        self->counts[self->results[i].standing] += self->net.nodes[i].task->node != NULL;
}

/* Makes the first follower a first cause, if the real one lies in a project that is not judged.
 * Whoever acts on first causes alone would otherwise see none. */
static void promote_follower(computed_schedule *self, task_standing follower, task_standing first,
                             difference_cause cause)
{
    difference_walk walk = {.standing = follower};
    if (self->counts[first] || !self->counts[follower] || !difference_next(self, &walk))
        return;
    self->results[walk.index].standing = first;
    self->results[walk.index].cause = cause;
    count_standings(self);
}

static bool differs_anywhere(const computed_schedule *self)
{
    for (size_t i = 0; i < self->net.model->task_count; i++)
        if (differing_figures(&self->net.nodes[i], &self->stored[i], &self->run.own[i]))
            return true;
    return false;
}

bool computed_find_differences(computed_schedule *self, arena *pool)
{
    const network *net = &self->net;
    self->stored = arena_alloc(pool, (net->node_count + 1) * sizeof *self->stored);
    self->results = arena_zeroed(pool, net->node_count + 1, sizeof *self->results);
    if (!self->stored || !self->results)
        return false;
    for (size_t i = 0; i < net->node_count; i++)
        self->stored[i] = stored_timing(net, &net->nodes[i]);
    self->check = self->run;
    if (differs_anywhere(self) &&
        !(pass_start(&self->check, net, self->stored, pool) && pass_run(&self->check, pool)))
        return false;
    for (size_t i = 0; i < net->model->task_count; i++)
        judge_task(self, i);
    spread_doubt(self);
    count_standings(self);
    promote_follower(self, STANDING_FOLLOWS_WRONG, STANDING_WRONG, CAUSE_ELSEWHERE);
    promote_follower(self, STANDING_FOLLOWS_UNASSESSED, STANDING_UNASSESSED, CAUSE_DOUBT_ELSEWHERE);
    return true;
}

const timing *computed_right_figures(const computed_schedule *self, size_t index)
{
    difference_cause cause = self->results[index].cause;
    bool is_cause =
        cause != CAUSE_NONE && cause != CAUSE_ELSEWHERE && cause != CAUSE_DOUBT_ELSEWHERE;
    return &(self->has_doubt && is_cause ? &self->check : &self->run)->own[index];
}

bool difference_next(const computed_schedule *self, difference_walk *walk)
{
    const network *net = &self->net;
    for (; walk->standing < STANDING_AGREES; walk->standing++, walk->position = 0) {
        while (self->counts[walk->standing] && walk->position < net->node_count) {
            walk->index = net->order[walk->position++];
            if (walk->index < net->model->task_count && net->nodes[walk->index].task->node &&
                self->results[walk->index].standing == walk->standing)
                return true;
        }
    }
    return false;
}
