#include "gate/schedule/export.h"

#include "base/decimal.h"
#include "gate/schedule/export_text.h"
#include "gate/schedule/to_tree.h"

bool export_start(export_builder *out, schedule_program program, arena *pool, errata_set *met)
{
    *out = (export_builder){.model = arena_alloc(pool, sizeof(schedule))};
    if (out->model)
        *out->model = (schedule){.pool = pool, .errata = met, .program = program};
    return out->model && label_book_init(&out->labels, pool);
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
    record->cost = record->baseline_duration = SCHEDULE_BLANK;
    record->percent_complete = -1;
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

/* P6 shows only one of a milestone's dates. The other may be blank, or across the night from it. */
static void fill_in_milestone(const task_record *record, schedule_dates *dates)
{
    bool runs_backward = date_seconds(dates->end) < date_seconds(dates->start);
    if (!date_is_given(dates->start) ||
        (record->is_finish_milestone && date_is_given(dates->end) && runs_backward))
        dates->start = dates->end;
    else if (runs_backward)
        dates->end = dates->start;
}

void export_date_activity(schedule_task *task, schedule_dates planned)
{
    task_record *record = task->details->record;
    if (task->kind == KIND_MILESTONE) {
        fill_in_milestone(record, &task->details->actual);
        fill_in_milestone(record, &record->forecast);
        fill_in_milestone(record, &planned);
    }
    export_date_task(task, planned);
}

int64_t export_float_between(const task_details *task, schedule_date early, schedule_date late)
{
    return date_is_given(early) && date_is_given(late)
               ? calendar_seconds_between(&task->calendar->hours, date_seconds(early),
                                          date_seconds(late))
               : SCHEDULE_BLANK;
}

void export_set_percent(const task_details *task, int64_t done, int64_t whole)
{
    enum { ALL = 100 * PERCENT_UNIT };
    int16_t *percent = &task->record->percent_complete;
    if (task->status != TASK_IN_PROGRESS)
        *percent = task->status == TASK_COMPLETE ? ALL : 0;
    else if (done == SCHEDULE_BLANK || whole == SCHEDULE_BLANK)
        *percent = -1;
    else if (done <= 0 || whole <= 0)
        *percent = 0;
    else
        *percent =
            (int16_t)(done < whole ? ((decimal_coefficient)done * ALL + whole / 2) / whole : ALL);
}

void export_add_cost(task_record *record, int64_t cost)
{
    if (cost == SCHEDULE_BLANK)
        return;
    int64_t sum = record->cost == SCHEDULE_BLANK ? 0 : record->cost;
    record->has_unreadable_cost |=
        cost == COST_UNREADABLE || __builtin_add_overflow(sum, cost, &sum);
    record->cost = record->has_unreadable_cost ? SCHEDULE_BLANK : sum;
}

task_scheduling *export_add_scheduling(task_record *record, arena *pool)
{
    task_scheduling *added = arena_alloc(pool, sizeof *added);
    if (added)
        *added = (task_scheduling){.free_float = SCHEDULE_BLANK, .actual_duration = SCHEDULE_BLANK};
    record->scheduling = added;
    return added;
}

bool export_add_work(task_scheduling *task, resource_work work, int64_t units, int64_t rate,
                     arena *pool)
{
    if (units <= 0 || rate <= 0)
        return true;
    decimal_coefficient duration = (decimal_coefficient)units * RATE_UNIT / rate;
    const int64_t longest = SCHEDULE_LONGEST;
    work.duration = duration < longest ? (int64_t)duration : longest;
    work.delay = work.delay == SCHEDULE_BLANK ? 0 : work.delay;
    work.next = task->work;
    resource_work *added = arena_alloc(pool, sizeof *added);
    if (added) {
        *added = work;
        task->work = added;
    }
    return added != NULL;
}

void export_settle_day(schedule_calendar *own)
{
    int64_t usual_day = calendar_day_seconds(&own->hours);
    if (own->day_seconds <= 0)
        own->day_seconds =
            own->is_readable && usual_day ? usual_day : INT64_C(8) * SECONDS_PER_HOUR;
}

bool export_note_links_out(const export_builder *out, reading *result, size_t count)
{
    return !count ||
           reading_add_note(result, out->model->pool, NOTE_LEFT_OUT, 0,
                            "links to successors in projects outside this file were left out: %zu",
                            count);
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
    model->part_count = out->labels.parts.count;
    export_free(out); /* before the tree is built, when the most memory is in use */
    schedule_scope scope;
    if (!schedule_settle(model, options, &scope, error) ||
        !schedule_to_tree(model, &scope, result, error))
        return false;
    result->schedule = model;
    return true;
}

bool export_read_later(const export_builder *out, bool (*read)(void *reader, fault *error),
                       const void *reader, size_t size, fault *error)
{
    schedule *model = out->model;
    model->reader = arena_string(model->pool, (span){reader, size});
    model->read_scheduling = read;
    return model->reader || fault_out_of_memory(error);
}
