#include "gate/schedule/export.h"

#include "gate/schedule/to_tree.h"

bool export_start(export_builder *out, schedule_program program, arena *pool, errata_set *met)
{
    *out = (export_builder){.model = arena_alloc(pool, sizeof(schedule))};
    if (out->model)
        *out->model = (schedule){.pool = pool, .errata = met, .program = program};
    return out->model != NULL;
}

void export_free(export_builder *out)
{
    buffer_free(&out->tasks);
    buffer_free(&out->links);
}

schedule_task *export_add_task(export_builder *out, schedule_project *project, uint32_t line)
{
    task_details *details = arena_alloc(out->model->pool, sizeof *details);
    task_record *record = arena_alloc(out->model->pool, sizeof *record);
    if (!details || !record || !buffer_reserve(&out->tasks, sizeof(schedule_task)))
        return NULL;
    *record = (task_record){.index = (uint32_t)out->model->task_count++, .line = line};
    *details = (task_details){.project = project, .record = record};
    details->duration = details->remaining = details->total_float = SCHEDULE_BLANK;
    project->task_count++;
    out->tasks.length += sizeof(schedule_task);
    schedule_task *added = export_task_of(out, record);
    *added = (schedule_task){.details = details};
    return added;
}

export_link *export_add_link(export_builder *out, const task_record *successor, uint32_t line)
{
    if (!buffer_reserve(&out->links, sizeof(export_link)))
        return NULL;
    export_link *added = export_link_at(out, export_link_count(out));
    out->links.length += sizeof *added;
    *added = (export_link){
        .own = {.predecessor = NO_TASK, .form = LINK_TYPED},
        .record.line = line,
        .successor = successor->index,
    };
    export_task_of(out, successor)->link_count++;
    return added;
}

void export_date_task(schedule_task *task, schedule_dates planned)
{
    task_details *details = task->details;
    schedule_date start = date_or(details->actual.start, details->record->forecast.start);
    schedule_date end = date_or(details->actual.end, details->record->forecast.end);
    task->start = date_or(start, planned.start);
    task->end = date_or(end, planned.end);
    details->is_unscheduled = date_is_given(start) != date_is_given(task->start) ||
                              date_is_given(end) != date_is_given(task->end);
}

bool export_count_days(export_builder *out, size_t days, uint32_t line, fault *error)
{
    out->calendar_days += days;
    return out->calendar_days <= LIMIT_CALENDAR_DAYS ||
           fault_at(error, (position){line, 1},
                    "the calendars have more than the limit of %d days of exceptions",
                    LIMIT_CALENDAR_DAYS);
}

/* Gives each task its stretch of one array of links, which keep the order of the file. */
static bool group_links(const export_builder *out)
{
    schedule *model = out->model;
    size_t count = export_link_count(out);
    schedule_link *links = arena_alloc(model->pool, count * sizeof *links);
    link_record *records = arena_alloc(model->pool, count * sizeof *records);
    if (!links || !records)
        return false;
    for (size_t i = 0, taken = 0; i < model->task_count; i++) {
        schedule_task *task = &model->tasks[i];
        task->links = &links[taken];
        task->details->record->links = &records[taken];
        taken += task->link_count;
        task->link_count = 0;
    }
    for (size_t i = 0; i < count; i++) {
        const export_link *added = export_link_at(out, i);
        schedule_task *task = &model->tasks[added->successor];
        schedule_link *place = &task->links[task->link_count++];
        *place = added->own;
        records[place - links] = added->record;
    }
    return true;
}

bool export_finish(export_builder *out, read_options options, reading *result, fault *error)
{
    schedule *model = out->model;
    model->tasks = (schedule_task *)arena_string(model->pool, buffer_span(&out->tasks));
    if (!model->tasks || !group_links(out))
        return fault_out_of_memory(error);
    export_free(out); /* before the tree is built, when the most memory is in use */
    schedule_scope scope;
    if (!schedule_settle(model, options, &scope, error) ||
        !schedule_to_tree(model, &scope, result, error))
        return false;
    result->schedule = model;
    return true;
}
