#include "gate/schedule/scope.h"

#include "base/suggest.h"
#include "gate/schedule/export.h"

static bool choose_project(const schedule *model, schedule_scope *scope, read_options options,
                           fault *error)
{
    suggestion hint = {.typed = span_of(options.project)};
    for (const schedule_project *each = model->first_project; each; each = each->next) {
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

/* Marks the project that serves as the baseline, so that it is not judged. A name that the file
 * lacks is left for whoever reads the baseline to report. */
static bool set_baseline_apart(const schedule *model, const schedule_scope *scope, span name,
                               fault *error)
{
    schedule_project *named = NULL;
    bool has_others = false;
    for (schedule_project *each = model->first_project; each; each = each->next) {
        if (span_equals(each->name, name))
            named = each;
        else
            has_others |= each->task_count && !each->is_baseline;
    }
    if (!named)
        return true;
    if (scope->only ? scope->only == named : !has_others && !named->is_baseline)
        return fault_at(error, (position){named->line, 1},
                        "project %s is the one that is judged, so it cannot be the baseline too; "
                        "name another, or give an earlier file with --baseline",
                        text_quote(name).text);
    named->is_baseline = true;
    return true;
}

/* Returns the project that stands for the file, or NULL. Exports often list projects that hold
 * nothing, beside the one that matters. */
static const schedule_project *main_project(const schedule *model, schedule_scope *scope)
{
    const schedule_project *any = NULL;
    const schedule_project *with_tasks = NULL;
    size_t count = 0;
    for (const schedule_project *each = model->first_project; !scope->only && each;
         each = each->next) {
        if (each->is_baseline)
            continue;
        scope->has_several |= with_tasks && each->task_count;
        with_tasks = each->task_count ? each : with_tasks;
        any = each;
        count++;
    }
    if (scope->only || scope->has_several)
        return scope->only;
    return with_tasks || count > 1 ? with_tasks : any;
}

/* Whether a task is its project's last open one so far. Of those that end together, the one with
 * the least float is. */
static bool is_last_open(const schedule_task *task)
{
    const task_details *own = task->details;
    const schedule_task *last = own->project->last_open;
    if (own->is_inactive || !date_is_given(task->end) || own->status == TASK_COMPLETE ||
        (task->kind != KIND_TASK && task->kind != KIND_MILESTONE))
        return false;
    int64_t later_by = last ? date_seconds(task->end) - date_seconds(last->end) : 1;
    return later_by > 0 || (later_by == 0 && own->total_float < last->details->total_float);
}

static void settle_link(schedule *model, const schedule_scope *scope, schedule_link *link)
{
    if (link->predecessor == NO_TASK)
        return;
    const task_details *predecessor = model->tasks[link->predecessor].details;
    predecessor->record->successors++;
    link->is_external = !schedule_keeps(scope, predecessor->project);
}

static void settle_task(schedule *model, const schedule_scope *scope, const schedule_task *task)
{
    schedule_project *project = task->details->project;
    if (!task->details->is_inactive && date_seconds(task->end) > date_seconds(project->end))
        project->end = task->end;
    if (is_last_open(task))
        project->last_open = task;
    for (size_t i = 0; i < task->link_count; i++)
        settle_link(model, scope, &task->links[i]);
    task->details->calendar->is_used |= schedule_keeps(scope, project);
}

static void settle_project(const schedule_scope *scope, schedule_project *project)
{
    if (project->calendar)
        project->calendar->is_used |= schedule_keeps(scope, project);
    project->is_listed =
        scope->main ? project == scope->main
                    : !project->is_baseline && (!scope->has_several || project->task_count);
}

bool schedule_settle(schedule *model, read_options options, schedule_scope *scope, fault *error)
{
    *scope = (schedule_scope){0};
    if (options.project && !choose_project(model, scope, options, error))
        return false;
    if (options.baseline_project &&
        !set_baseline_apart(model, scope, span_of(options.baseline_project), error))
        return false;
    scope->main = main_project(model, scope);
    for (size_t i = 0; i < model->task_count; i++)
        settle_task(model, scope, &model->tasks[i]);
    for (schedule_project *each = model->first_project; each; each = each->next)
        settle_project(scope, each);
    return true;
}
