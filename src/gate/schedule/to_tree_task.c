/* A task of an export, with its links, as a tree. */
#include "gate/schedule/tree_writer.h"

#include "gate/schedule/export.h"
#include "gate/schedule/words.h"

static void put_if_true(tree_writer *w, span key, bool flag)
{
    if (flag)
        builder_put(&w->out, key, builder_flag(&w->out, true));
}

static value id_of(tree_writer *w, const task_details *task)
{
    if (!w->scope->has_several && schedule_keeps(w->scope, task->project))
        return builder_text(&w->out, task->record->code);
    buffer_add(&w->out.spelling, task->project->name);
    buffer_add_byte(&w->out.spelling, '/');
    buffer_add(&w->out.spelling, task->record->code);
    return builder_spelt(&w->out, VALUE_TEXT);
}

static value link_value(tree_writer *w, const schedule_link *link, span key)
{
    size_t mark = builder_open(&w->out);
    builder_put(&w->out, SPAN("id"),
                link->predecessor == NO_TASK
                    ? builder_text(&w->out, key)
                    : id_of(w, w->model->tasks[link->predecessor].details));
    tree_put_text(&w->out, SPAN("type"), span_of(link_type_words[link->type]));
    tree_put_ratio(&w->out, SPAN("lag_hours"), link->lag, SECONDS_PER_HOUR);
    put_if_true(w, SPAN("elapsed"), link->is_elapsed);
    put_if_true(w, SPAN("external"), link->is_external);
    return builder_close_object(&w->out, mark);
}

static value links_value(tree_writer *w, const schedule_task *task, record_place place)
{
    const link_record *records = task->details->record->links;
    size_t own_offset = w->out.offset;
    size_t mark = builder_open(&w->out);
    for (size_t i = 0; i < task->link_count; i++) {
        place.line = records[i].line;
        enter_record(w, place);
        builder_add(&w->out, link_value(w, &task->links[i], records[i].key));
    }
    w->out.offset = own_offset;
    return builder_close_list(&w->out, mark);
}

static void put_dates(tree_writer *w, const schedule_task *task)
{
    const task_details *details = task->details;
    tree_put_date(&w->out, SPAN("start"), task->start);
    tree_put_date(&w->out, SPAN("end"), task->end);
    put_if_true(w, SPAN("unscheduled"), details->is_unscheduled);
    tree_put_date(&w->out, SPAN("actual_start"), details->actual.start);
    tree_put_date(&w->out, SPAN("actual_end"), details->actual.end);
    tree_put_date(&w->out, SPAN("baseline_start"), details->baseline.start);
    tree_put_date(&w->out, SPAN("baseline_end"), details->baseline.end);
}

static void put_lengths(tree_writer *w, const task_details *task)
{
    int64_t day = task_day_seconds(task);
    tree_put_ratio(&w->out, SPAN("duration_days"), task->duration, day);
    if (!task->is_elapsed)
        tree_put_ratio(&w->out, SPAN("remaining_hours"), task->remaining, SECONDS_PER_HOUR);
    tree_put_ratio(&w->out, SPAN("total_float_days"), task->total_float, day);
    tree_put_ratio(&w->out, SPAN("baseline_duration_days"), task->record->baseline_duration, day);
    tree_put_text(&w->out, SPAN("calendar"), task->calendar->id);
}

static void put_constraints(tree_writer *w, const task_details *task)
{
    static const char *const keys[][2] = {{"constraint", "constraint_date"},
                                          {"second_constraint", "second_constraint_date"}};
    for (size_t i = 0; i < CONSTRAINTS_PER_TASK; i++) {
        const char *known = constraint_words[task->constraint_kinds[i]];
        span kind = known ? span_of(known) : task->record->unknown_constraints[i];
        if (kind.length == 0)
            continue;
        tree_put_text(&w->out, span_of(keys[i][0]), kind);
        tree_put_date(&w->out, span_of(keys[i][1]), task->constraint_dates[i]);
    }
    put_if_true(w, SPAN("overrides_logic"), task->overrides_logic);
    put_if_true(w, SPAN("manual"), task->is_manual);
    put_if_true(w, SPAN("inactive"), task->is_inactive);
    put_if_true(w, SPAN("resource_dependent"), task->is_resource_dependent);
}

/* Reverses a list in place, which gives it the order of the file. */
static const label_use *reverse(label_use **list)
{
    label_use *reversed = NULL;
    for (label_use *each = *list, *next; each; each = next) {
        next = each->next;
        each->next = reversed;
        reversed = each;
    }
    return *list = reversed;
}

/* An object has each key once, so of two codes of one type the first counts. */
static value codes_value(tree_writer *w, task_record *record)
{
    size_t mark = builder_open(&w->out);
    for (const label_use *use = reverse(&record->codes); use; use = use->next) {
        label *type = use->own->parent ? use->own->parent->parent : NULL;
        if (!type || !type->name.length || type->last_use == record->index + 1)
            continue;
        type->last_use = record->index + 1;
        tree_put_text(&w->out, type->name, use->own->code);
    }
    return builder_close_object(&w->out, mark);
}

static value resources_value(tree_writer *w, task_record *record)
{
    size_t mark = builder_open(&w->out);
    for (const label_use *use = reverse(&record->resources); use; use = use->next)
        if (use->own->name.length)
            builder_add(&w->out, builder_text(&w->out, use->own->name));
    return builder_close_list(&w->out, mark);
}

static void put_labels(tree_writer *w, task_record *record)
{
    label *part = record->part;
    w->out.failed |= part && !label_path(part, w->out.pool);
    if (part && part->path.length)
        tree_put_text(&w->out, SPAN("wbs"), part->path);
    if (part && part->name.length)
        tree_put_text(&w->out, SPAN("wbs_name"), part->name);
    if (record->codes)
        builder_put(&w->out, SPAN("codes"), codes_value(w, record));
    if (record->percent_complete >= 0)
        tree_put_ratio(&w->out, SPAN("percent_complete"), record->percent_complete, PERCENT_UNIT);
    tree_put_ratio(&w->out, SPAN("cost"), record->cost, COST_UNIT);
    if (record->resources)
        builder_put(&w->out, SPAN("resources"), resources_value(w, record));
}

value task_value(tree_writer *w, const schedule_task *task)
{
    const task_details *details = task->details;
    const task_record *record = details->record;
    w->out.offset = w->place_count;
    value id = id_of(w, details);
    /* MS Project hides the ids from its users, who know a task by its name. */
    record_place place = {record->line, value_span(&id),
                          w->model->program == PROGRAM_MS_PROJECT ? &record->name : NULL};
    enter_record(w, place);
    size_t mark = builder_open(&w->out);
    builder_put(&w->out, SPAN("id"), id);
    tree_put_text(&w->out, SPAN("name"), record->name);
    if (w->scope->has_several) {
        tree_put_text(&w->out, SPAN("project"), details->project->name);
        tree_put_date(&w->out, SPAN("data_date"), details->project->data_date);
    }
    tree_put_text(&w->out, SPAN("type"), span_of(task_kind_words[task->kind]));
    tree_put_text(&w->out, SPAN("status"), span_of(task_status_words[details->status]));
    put_dates(w, task);
    builder_put(&w->out, SPAN("depends_on"), links_value(w, task, place));
    put_lengths(w, details);
    put_constraints(w, details);
    builder_put(&w->out, SPAN("predecessor_count"), builder_count(&w->out, task->link_count));
    builder_put(&w->out, SPAN("successor_count"), builder_count(&w->out, record->successors));
    builder_put(&w->out, SPAN("resource_count"), builder_count(&w->out, record->resource_count));
    put_labels(w, details->record);
    return builder_close_object(&w->out, mark);
}
