/* The names of causes and figures, and the sentence that explains each task that does not agree. */
#include "gate/engine/causes.h"

#include "base/readable.h"
#include "gate/schedule/tree_figures.h"

const char *cause_name(difference_cause cause)
{
    static const char *const names[] = {
        [CAUSE_NONE] = "follows",
        [CAUSE_PROGRESS] = "progress",
        [CAUSE_DATA_DATE] = "data_date",
        [CAUSE_CALENDAR] = "calendar",
        [CAUSE_DURATION] = "duration",
        [CAUSE_LOGIC] = "logic",
        [CAUSE_LATE_DATES] = "late_dates",
        [CAUSE_FLOAT] = "float",
        [CAUSE_ELSEWHERE] = "linked_project",
        [CAUSE_DOUBT_ELSEWHERE] = "linked_project",
        [CAUSE_NOT_SCHEDULED] = "not_scheduled",
        [CAUSE_NO_FLOAT] = "no_float",
        [CAUSE_LEVELLED] = "levelling",
        [CAUSE_OTHER_PROJECT] = "other_project",
        [CAUSE_RESOURCES] = "resources",
        [CAUSE_NO_CALENDAR] = "no_calendar",
        [CAUSE_UNKNOWN_CONSTRAINT] = "unknown_constraint",
    };
    return names[cause];
}

const char *figure_name(figure_kind kind)
{
    static const char *const names[FIGURE_COUNT] = {
        "early_start",      "early_end",       "late_start",    "late_end",
        "total_float_days", "free_float_days", "duration_days",
    };
    return names[kind];
}

static void add_count_of(buffer *out, int64_t length, int64_t unit, const char *name)
{
    length_add_in_units(out, length, unit);
    buffer_add_string(out, name);
    buffer_add_string(out, length == unit || length == -unit ? "" : "s");
}

void length_add_days(buffer *out, int64_t length, const schedule_task *task)
{
    add_count_of(out, length, task_day_seconds(task->details), " day");
}

/* Adds a date, or a length in both days and hours, since people count days and the files hours. */
static void add_figure(buffer *out, figure_kind kind, int64_t figure, const schedule_task *task)
{
    if (kind < FIGURE_TOTAL_FLOAT) {
        buffer_add_string(out, readable_time(figure).text);
        return;
    }
    length_add_days(out, figure, task);
    if (!figure)
        return;
    buffer_add_string(out, " (");
    add_count_of(out, figure, SECONDS_PER_HOUR, " hour");
    buffer_add_byte(out, ')');
}

/* Adds each figure that differs: the stored value, the words of `but`, and the right value. */
static void add_figures(buffer *out, const computed_schedule *self, size_t index, const char *but)
{
    static const char *const words[FIGURE_COUNT] = {
        "its early start is ", "its early finish is ", "its late start is ", "its late finish is ",
        "its total float is ", "its free float is ",   "its duration is ",
    };
    const schedule_task *task = self->net.nodes[index].task;
    const char *separator = "";
    for (figure_kind kind = 0; kind < FIGURE_COUNT; kind++) {
        if (!figures_have(self->results[index].differing, kind))
            continue;
        buffer_add_string(out, separator);
        buffer_add_string(out, words[kind]);
        add_figure(out, kind, timing_figure(&self->stored[index], kind), task);
        buffer_add_string(out, but);
        add_figure(out, kind, timing_figure(computed_right_figures(self, index), kind), task);
        separator = "; ";
    }
}

/* Adds what should have set the task's early dates. */
static void add_driver(buffer *out, const computed_schedule *self, size_t index)
{
    const network *net = &self->net;
    const net_node *at = &net->nodes[index];
    int64_t driver = computed_right_figures(self, index)->driver;
    if (at->role != ROLE_WORK)
        buffer_add_string(out, "the work that it spans");
    else if (driver >= 0)
        buffer_printf(out, net->edges[driver].hours ? "its link from %s" : "its summary %s",
                      task_label_of(net->model, net->nodes[net->edges[driver].from].task).text);
    else if (driver == DRIVEN_BY_CONSTRAINT)
        buffer_add_string(out, "its constraint");
    else if (driver == DRIVEN_BY_START && net->model->program == PROGRAM_P6)
        buffer_add_string(out, "the data date");
    else
        buffer_add_string(out, driver == DRIVEN_BY_START ? "the project's start" : "its progress");
}

/* Adds how much work the task has left, and how much its stored dates have room for. */
static void add_span(buffer *out, const computed_schedule *self, size_t index)
{
    const net_node *at = &self->net.nodes[index];
    period dates = self->stored[index].early;
    int64_t length = self->run.own[index].length;
    int64_t spanned = calendar_seconds_between(at->hours, dates.start, dates.end);
    buffer_add_string(out, "it has ");
    length_add_days(out, length, at->task);
    buffer_add_string(out, " of work left");
    if (at->progress.expected_end != ANY_TIME && !at->project->options->ignores_expected_finish)
        buffer_add_string(out, " by its expected finish");
    buffer_add_string(out,
                      spanned == length ? ", which its dates bear out" : ", and its dates span ");
    if (spanned != length)
        length_add_days(out, spanned, at->task);
}

static void add_status(buffer *out, const net_node *at)
{
    schedule_dates actual = at->task->details->actual;
    bool is_about_end = date_is_given(actual.end) != node_is_complete(at);
    schedule_date date = is_about_end ? actual.end : actual.start;
    buffer_printf(out, "it is marked as %s, but has %s actual %s",
                  node_is_complete(at)  ? "complete"
                  : node_is_started(at) ? "in progress"
                                        : "not started",
                  date_is_given(date) ? "an" : "no", is_about_end ? "finish" : "start");
    if (date_is_given(date))
        buffer_printf(out, ", %s", readable_time(date_seconds(date)).text);
}

static void add_fault(buffer *out, const computed_schedule *self, size_t index)
{
    const net_node *at = &self->net.nodes[index];
    difference_cause cause = self->results[index].cause;
    if (cause == CAUSE_PROGRESS) {
        add_status(out, at);
    } else if (cause == CAUSE_DATA_DATE) {
        buffer_add_string(out, "work is left before the data date, so that was moved after "
                               "scheduling");
    } else if (cause == CAUSE_CALENDAR) {
        buffer_printf(out,
                      "its dates leave no room for the days off in the calendar %s, so that or "
                      "its duration was edited after scheduling",
                      text_quote(at->task->details->calendar->name).text);
    } else if (cause == CAUSE_ELSEWHERE) {
        buffer_add_string(out, "it follows dates in a linked project that are wrong");
    } else if (cause == CAUSE_DURATION) {
        add_span(out, self, index);
    } else if (cause == CAUSE_LOGIC) {
        buffer_add_string(out, "its dates do not follow from ");
        add_driver(out, self, index);
    } else {
        buffer_add_string(out, cause == CAUSE_FLOAT
                                   ? "its float does not follow from the dates"
                                   : "its late dates do not follow from what comes after it");
    }
    buffer_add_string(out, self->results[index].differing ? ": " : "");
    add_figures(out, self, index, ", but should be ");
}

static void add_period(buffer *out, period dates)
{
    buffer_printf(out, "%s to %s", readable_time(dates.start).text, readable_time(dates.end).text);
}

/* Adds the remaining dates of a levelled task beside those that logic gives. The late pair is named
 * only if the early pair agrees. */
static void add_remaining_dates(buffer *out, const computed_schedule *self, size_t index)
{
    const net_node *at = &self->net.nodes[index];
    const task_scheduling *own = node_scheduling(at);
    const timing *stored = &self->stored[index];
    bool is_early = dates_lie_apart(at, own->remaining, stored->early);
    buffer_printf(out, "its remaining %sdates are ", is_early ? "" : "late ");
    add_period(out, is_early ? period_or(period_of(own->remaining), stored->early)
                             : period_or(period_of(own->remaining_late), stored->late));
    buffer_add_string(out, ", but logic alone gives ");
    add_period(out, is_early ? self->run.own[index].early : self->run.own[index].late);
}

static void add_doubt(buffer *out, const computed_schedule *self, size_t index)
{
    static const char *const reasons[] = {
        [CAUSE_NONE] = "it depends on work that cannot be assessed",
        [CAUSE_NOT_SCHEDULED] = "the file has no early dates for it, so it was not scheduled",
        [CAUSE_NO_FLOAT] = "the file has no total float for it",
        [CAUSE_LEVELLED] = "it was levelled or moved by hand, which cannot be reproduced",
        [CAUSE_OTHER_PROJECT] = "it depends on a project that is not in the file",
        [CAUSE_RESOURCES] = "it is split, or follows its resources' own hours or contours",
        [CAUSE_DOUBT_ELSEWHERE] = "it depends on work in a linked project that cannot be assessed",
        [CAUSE_NO_CALENDAR] = "a calendar that it needs is not in the file or cannot be read",
        [CAUSE_UNKNOWN_CONSTRAINT] = "its constraint is of an unknown kind",
    };
    const task_result *result = &self->results[index];
    buffer_printf(out, "not assessed: %s", reasons[result->cause]);
    if (result->cause >= CAUSE_NO_CALENDAR ||
        (!result->differing && (!result->cause || result->cause == CAUSE_DOUBT_ELSEWHERE)))
        return;
    buffer_add_string(out, ": ");
    if (result->differing) {
        add_figures(out, self, index, ", but logic alone gives ");
    } else if (result->cause == CAUSE_LEVELLED) {
        add_remaining_dates(out, self, index);
    } else if (result->cause == CAUSE_NO_FLOAT) {
        buffer_add_string(out, "logic gives ");
        add_figure(out, FIGURE_TOTAL_FLOAT, computed_right_figures(self, index)->total_float,
                   self->net.nodes[index].task);
    } else {
        buffer_add_string(out, "logic alone gives ");
        add_period(out, self->run.own[index].early);
    }
}

void difference_add_words(buffer *out, const computed_schedule *self, size_t index)
{
    task_standing standing = self->results[index].standing;
    if (standing == STANDING_WRONG)
        add_fault(out, self, index);
    else if (standing == STANDING_FOLLOWS_WRONG)
        add_figures(out, self, index, ", but should be ");
    else
        add_doubt(out, self, index);
}
