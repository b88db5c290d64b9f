/* Finds why a task's stored figures differ. find_cause() tries what would put the task beyond
 * assessing, such as levelling, before it calls the figures wrong. */
#include "gate/engine/causes.h"

#include <stdlib.h>

enum {
    EARLY_FIGURES = 1 << FIGURE_EARLY_START | 1 << FIGURE_EARLY_END,
    LATE_FIGURES = 1 << FIGURE_LATE_START | 1 << FIGURE_LATE_END,
};

/* A task, with its figures as the file has them and as its neighbours' stored dates give them. */
typedef struct {
    const network *net;
    const net_node *at;
    const timing *stored, *expected;
    figure_set differing;
} suspect;

static bool is_p6(const suspect *task)
{
    return task->net->model->program == PROGRAM_P6;
}

static bool spans_its_length(const suspect *task, period dates)
{
    return calendar_seconds_between(task->at->hours, dates.start, dates.end) ==
           task->expected->length;
}

/* Whether the stored early dates have the right length, but are later than the links demand. */
static bool is_held_back(const suspect *task)
{
    return (task->differing & EARLY_FIGURES) &&
           task->stored->early.end > task->expected->early.end &&
           spans_its_length(task, task->stored->early);
}

/* Whether the stored late dates have the right length, but are earlier than the links demand.
 * Levelling leaves them so. */
static bool is_pressed(const suspect *task)
{
    period dates = task->stored->late;
    return (task->differing & (EARLY_FIGURES | LATE_FIGURES)) == LATE_FIGURES &&
           dates.end < task->expected->late.end && spans_its_length(task, dates);
}

static bool lies_apart(const net_node *at, int64_t date, int64_t other)
{
    return date != ANY_TIME && other != ANY_TIME &&
           calendar_seconds_between(at->hours, date, other) != 0;
}

bool dates_lie_apart(const net_node *at, schedule_dates dates, period other)
{
    return at->role == ROLE_WORK && (lies_apart(at, date_seconds(dates.start), other.start) ||
                                     lies_apart(at, date_seconds(dates.end), other.end));
}

static bool has_remaining_dates_apart(const suspect *task, period early)
{
    return dates_lie_apart(task->at, node_scheduling(task->at)->remaining, early);
}

/* Whether the stored dates look like the work of resource levelling. A task whose remaining dates
 * are those that logic gives is not levelled, whatever its early dates say. */
static bool is_levelled(const suspect *task)
{
    if (!task->differing &&
        dates_lie_apart(task->at, node_scheduling(task->at)->remaining_late, task->stored->late))
        return true;
    if (has_remaining_dates_apart(task, task->stored->early) &&
        (!task->differing ||
         (is_held_back(task) && has_remaining_dates_apart(task, task->expected->early))))
        return true;
    return task->at->project->options->levels_early_dates &&
           task->at->task->details->record->resource_count &&
           (is_held_back(task) || is_pressed(task));
}

/* Whether the file gives the task more successors than the network has for it. */
static bool lacks_successor(const suspect *task)
{
    const net_node *at = task->at;
    return at->task->details->record->successors > at[1].first_out - at->first_out;
}

/* Whether a link to a project outside the file would explain the figures that differ. */
static bool depends_on_other_project(const suspect *task)
{
    const scheduling_options *options = task->at->project->options;
    if (task->differing & EARLY_FIGURES)
        return task->at->lacks_predecessor && is_held_back(task);
    if (figures_have(task->differing, FIGURE_DURATION))
        return false;
    if (!(task->differing & LATE_FIGURES))
        return task->differing == 1 << FIGURE_FREE_FLOAT && lacks_successor(task);
    return task->stored->late.end < task->expected->late.end
               ? lacks_successor(task)
               : options->shares_finish && !date_is_given(options->must_finish_by);
}

static bool follows_resources(const suspect *task)
{
    return !is_p6(task) &&
           (node_scheduling(task->at)->has_uneven_work || node_has_other_hours(task->at));
}

/* Whether the stored dates are too short for the work, but would do without the calendar's
 * exceptions. */
static bool ignores_days_off(const suspect *task)
{
    const calendar *hours = task->at->hours;
    calendar plain = *hours;
    plain.exception_count = 0;
    period dates = task->differing & EARLY_FIGURES ? task->stored->early : task->stored->late;
    int64_t length = task->expected->length;
    return dates.start != ANY_TIME && dates.end != ANY_TIME && task->at->role == ROLE_WORK &&
           calendar_seconds_between(hours, dates.start, dates.end) < length &&
           calendar_seconds_between(&plain, dates.start, dates.end) >= length;
}

/* Picks the likeliest edit behind figures that are known to be wrong. */
static difference_cause fault_of(const suspect *task)
{
    figure_set differing = task->differing;
    if (figures_have(differing, FIGURE_EARLY_START) && is_p6(task) &&
        task->stored->early.start < task->at->project->data_date)
        return CAUSE_DATA_DATE;
    if ((differing & (EARLY_FIGURES | LATE_FIGURES)) && ignores_days_off(task))
        return CAUSE_CALENDAR;
    bool has_wrong_span = figures_have(differing, FIGURE_EARLY_END) &&
                          task->at->role == ROLE_WORK &&
                          !spans_its_length(task, task->stored->early);
    if (figures_have(differing, FIGURE_DURATION) || has_wrong_span)
        return CAUSE_DURATION;
    if (differing & EARLY_FIGURES)
        return CAUSE_LOGIC;
    return differing & LATE_FIGURES ? CAUSE_LATE_DATES : CAUSE_FLOAT;
}

/* Whether the task's status contradicts its actual dates. Without this test a late task could be
 * marked as complete, and so escape every other one. */
static bool has_status_against_actuals(const net_node *at)
{
    schedule_dates actual = at->task->details->actual;
    return at->role == ROLE_WORK && (date_is_given(actual.start) != node_is_started(at) ||
                                     date_is_given(actual.end) != node_is_complete(at));
}

/* Whether the typed dates of a manual task contradict its duration. MS Project also counts the time
 * that such a task spends outside working hours, so one that starts or ends there is spared. */
static bool has_typed_dates_against_length(const suspect *task)
{
    const net_node *at = task->at;
    period dates = task->stored->early;
    return at->task->details->is_manual && at->task->kind == KIND_TASK && !node_is_started(at) &&
           !follows_resources(task) && touch_from(at->hours, dates.start) == dates.start &&
           touch_from(at->hours, dates.end) == dates.end &&
           llabs(calendar_seconds_between(at->hours, dates.start, dates.end) -
                 task->expected->length) >= 60;
}

/* Whether the file leaves out a total float that is not zero. Some programs write nothing for zero,
 * but any other blank could hide a negative float. */
static bool hides_float(const suspect *task)
{
    return task->at->role == ROLE_WORK && task->stored->total_float == SCHEDULE_BLANK &&
           task->expected->total_float != 0;
}

difference_cause find_cause(const computed_schedule *self, size_t index, figure_set own)
{
    const net_node *at = &self->net.nodes[index];
    suspect task = {&self->net, at, &self->stored[index], &self->check.own[index], own};
    if (has_status_against_actuals(at))
        return CAUSE_PROGRESS;
    if (node_is_complete(at) || at->role >= ROLE_BRIDGE)
        return CAUSE_NONE;
    if (at->lacks_calendar)
        return CAUSE_NO_CALENDAR;
    if (node_has_constraint(at, CONSTRAINT_UNKNOWN))
        return CAUSE_UNKNOWN_CONSTRAINT;
    if (task.stored->early.start == ANY_TIME || task.stored->early.end == ANY_TIME)
        return CAUSE_NOT_SCHEDULED;
    if (is_levelled(&task))
        return CAUSE_LEVELLED;
    if (has_typed_dates_against_length(&task))
        return CAUSE_DURATION;
    if (!own)
        return hides_float(&task) ? CAUSE_NO_FLOAT : CAUSE_NONE;
    if (depends_on_other_project(&task))
        return CAUSE_OTHER_PROJECT;
    return (own & (EARLY_FIGURES | LATE_FIGURES)) && follows_resources(&task) ? CAUSE_RESOURCES
                                                                              : fault_of(&task);
}
