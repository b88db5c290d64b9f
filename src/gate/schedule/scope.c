#include "gate/schedule/scope.h"

#include "base/suggest.h"

static int64_t first_given(int64_t a, int64_t b, int64_t c)
{
    if (a != SCHEDULE_BLANK)
        return a;
    return b != SCHEDULE_BLANK ? b : c;
}

schedule_dates schedule_current_dates(const schedule_task *task)
{
    return (schedule_dates){
        first_given(task->actual.start, task->forecast.start, task->planned.start),
        first_given(task->actual.end, task->forecast.end, task->planned.end),
    };
}

bool schedule_is_unscheduled(const schedule_task *task)
{
    schedule_dates current = schedule_current_dates(task);
    return current.start != first_given(task->actual.start, task->forecast.start, SCHEDULE_BLANK) ||
           current.end != first_given(task->actual.end, task->forecast.end, SCHEDULE_BLANK);
}

static bool choose_project(const schedule_file *file, schedule_scope *scope, read_options options,
                           fault *error)
{
    suggestion hint = {.typed = span_of(options.project)};
    for (const schedule_project *each = file->first_project; each; each = each->next) {
        if (span_equals(each->name, hint.typed) && scope->only)
            return fault_at(error, (position){each->line, 1}, "two projects are called %s",
                            text_quote(hint.typed).text);
        if (span_equals(each->name, hint.typed))
            scope->only = each;
        else if (each->name.length)
            suggestion_offer(&hint, each->name);
    }
    return scope->only || options.may_lack_project ||
           fault_set(error, "the file has no project %s%s", text_quote(hint.typed).text,
                     suggestion_or_choices(&hint).text);
}

/* Exports often list projects that hold nothing, beside the one that matters. */
static const schedule_project *main_project(const schedule_file *file, schedule_scope *scope)
{
    const schedule_project *first = file->first_project;
    const schedule_project *with_tasks = NULL;
    for (const schedule_project *each = first; !scope->only && each; each = each->next) {
        scope->has_several |= with_tasks && each->task_count;
        with_tasks = each->task_count ? each : with_tasks;
    }
    if (scope->only || scope->has_several)
        return scope->only;
    return with_tasks || !first || first->next ? with_tasks : first;
}

/* Of those that end together, the one with the least float. */
static bool is_last_open(const schedule_task *task, int64_t end)
{
    const schedule_task *last = task->project->last_open;
    if (task->is_inactive || end == SCHEDULE_BLANK || strcmp(task->status, "complete") == 0 ||
        (strcmp(task->type, "task") != 0 && strcmp(task->type, "milestone") != 0))
        return false;
    return !last || end > schedule_current_dates(last).end ||
           (end == schedule_current_dates(last).end && task->total_float < last->total_float);
}

static void total_up(const schedule_file *file, const schedule_scope *scope)
{
    for (schedule_task *task = file->first_task; task; task = task->next) {
        int64_t end = schedule_current_dates(task).end;
        if (!task->is_inactive && end > task->project->end)
            task->project->end = end;
        if (is_last_open(task, end))
            task->project->last_open = task;
        for (const schedule_link *link = task->first_link; link; link = link->next)
            if (link->predecessor)
                link->predecessor->successors++;
        task->calendar->is_used |= schedule_keeps(scope, task->project);
    }
    for (const schedule_project *each = file->first_project; each; each = each->next)
        if (each->calendar)
            each->calendar->is_used |= schedule_keeps(scope, each);
}

bool schedule_settle(schedule_file *file, read_options options, schedule_scope *scope, fault *error)
{
    *scope = (schedule_scope){0};
    if (options.project && !choose_project(file, scope, options, error))
        return false;
    total_up(file, scope);
    scope->main = main_project(file, scope);
    return true;
}
