#include "gate/schedule/to_tree.h"

#include "gate/schedule/tree_writer.h"
#include "gate/schedule/words.h"

typedef struct {
    place_map map;
    const record_place *each;
    size_t count;
} record_places;

static position find_record(const place_map *map, size_t offset, buffer *name)
{
    const record_places *places = (const record_places *)map;
    const record_place *place = &places->each[offset < places->count ? offset : 0];
    buffer_add_string(name, text_show(place->id).text);
    if (place->name && place->name->length)
        buffer_printf(name, " %s", text_show(*place->name).text);
    return (position){place->line, 1};
}

static void put_working_hours(tree_writer *w, const calendar *hours)
{
    size_t mark = builder_open(&w->out);
    for (size_t i = 0; i < DAYS_PER_WEEK; i++)
        builder_put(&w->out, span_of(weekday_name(i)), hours_value(&w->out, hours->week[i]));
    builder_put(&w->out, SPAN("week"), builder_close_object(&w->out, mark));
    mark = builder_open(&w->out);
    for (size_t i = 0; i < hours->exception_count; i++) {
        size_t entry = builder_open(&w->out);
        civil_add_date(&w->out.spelling, hours->exceptions[i].day);
        builder_put(&w->out, SPAN("date"), builder_spelt(&w->out, VALUE_TEXT));
        builder_put(&w->out, SPAN("hours"), hours_value(&w->out, hours->exceptions[i].hours));
        builder_add(&w->out, builder_close_object(&w->out, entry));
    }
    builder_put(&w->out, SPAN("exceptions"), builder_close_list(&w->out, mark));
}

static value calendar_value(tree_writer *w, const schedule_calendar *source)
{
    enter_record(w, (record_place){source->line, source->name, NULL});
    size_t mark = builder_open(&w->out);
    tree_put_text(&w->out, SPAN("id"), source->id);
    tree_put_text(&w->out, SPAN("name"), source->name);
    tree_put_ratio(&w->out, SPAN("hours_per_day"), source->day_seconds, SECONDS_PER_HOUR);
    if (source->is_readable)
        put_working_hours(w, &source->hours);
    return builder_close_object(&w->out, mark);
}

static void put_project(tree_writer *w, const schedule_project *project)
{
    const schedule_calendar *own = project->calendar;
    tree_put_date(&w->out, SPAN("data_date"), project->data_date);
    if (own)
        tree_put_text(&w->out, SPAN("calendar"), own->id);
    tree_put_text(&w->out, SPAN("lag_calendar"), span_of(lag_basis_words[project->lags]));
}

static void put_outlook(tree_writer *w, const schedule_project *project)
{
    const schedule_task *last = project->last_open;
    tree_put_date(&w->out, SPAN("end"), project->end);
    if (!last)
        return;
    const schedule_calendar *measure = last->details->calendar;
    if (measure->is_readable && date_is_given(project->data_date))
        tree_put_ratio(&w->out, SPAN("remaining_days"),
                       calendar_seconds_between(&measure->hours, date_seconds(project->data_date),
                                                date_seconds(last->end)),
                       measure->day_seconds);
    tree_put_ratio(&w->out, SPAN("total_float_days"), last->details->total_float,
                   task_day_seconds(last->details));
}

static void put_list(tree_writer *w, span key, size_t mark)
{
    w->out.offset = 0;
    builder_put(&w->out, key, builder_close_list(&w->out, mark));
}

static void put_all_names(tree_writer *w)
{
    const char *separator = "";
    for (const schedule_project *project = w->model->first_project; project;
         project = project->next) {
        if (project->is_baseline)
            continue;
        buffer_add_string(&w->out.spelling, separator);
        buffer_add(&w->out.spelling, project->name);
        separator = ", ";
    }
    builder_put(&w->out, SPAN("project"), builder_spelt(&w->out, VALUE_TEXT));
}

static void put_projects(tree_writer *w)
{
    size_t list = builder_open(&w->out);
    for (const schedule_project *project = w->model->first_project; project;
         project = project->next) {
        if (!project->is_listed)
            continue;
        enter_record(w, (record_place){project->line, project->name, NULL});
        size_t mark = builder_open(&w->out);
        tree_put_text(&w->out, SPAN("project"), project->name.bytes ? project->name : SPAN(""));
        put_project(w, project);
        put_outlook(w, project);
        builder_add(&w->out, builder_close_object(&w->out, mark));
    }
    put_list(w, SPAN("projects"), list);
}

static value root_value(tree_writer *w)
{
    const schedule_project *main = w->scope->main;
    enter_record(w,
                 main ? (record_place){main->line, main->name, NULL} : (record_place){.line = 1});
    size_t root = builder_open(&w->out);
    tree_put_text(&w->out, SPAN("source"), span_of(program_words[w->model->program]));
    if (main && main->name.bytes)
        tree_put_text(&w->out, SPAN("project"), main->name);
    if (main)
        put_project(w, main);
    else if (w->model->first_project)
        put_all_names(w);
    put_projects(w);
    size_t list = builder_open(&w->out);
    for (const schedule_calendar *each = w->model->first_calendar; each; each = each->next)
        if (each->is_used)
            builder_add(&w->out, calendar_value(w, each));
    put_list(w, SPAN("calendars"), list);
    list = builder_open(&w->out);
    for (size_t i = 0; i < w->model->task_count; i++)
        if (schedule_keeps(w->scope, w->model->tasks[i].details->project))
            builder_add(&w->out, task_value(w, &w->model->tasks[i]));
    put_list(w, SPAN("tasks"), list);
    return builder_close_object(&w->out, root);
}

/* The root counts as a record too. */
static size_t count_records(const schedule *model)
{
    size_t count = 1 + model->task_count;
    for (size_t i = 0; i < model->task_count; i++)
        count += model->tasks[i].link_count;
    for (const schedule_project *each = model->first_project; each; each = each->next)
        count++;
    for (const schedule_calendar *each = model->first_calendar; each; each = each->next)
        count++;
    return count;
}

static void attach_tasks(schedule *model, const schedule_scope *scope, const value *list)
{
    for (size_t i = 0, listed = 0; i < model->task_count; i++)
        if (schedule_keeps(scope, model->tasks[i].details->project))
            task_attach(&model->tasks[i], value_item_in_turn(list, listed++));
}

bool schedule_to_tree(schedule *model, const schedule_scope *scope, reading *result, fault *error)
{
    tree_writer w = {.model = model, .scope = scope, .out.pool = model->pool};
    record_places *places = arena_alloc(model->pool, sizeof *places);
    w.places = arena_alloc(model->pool, count_records(model) * sizeof *w.places);
    if (!places || !w.places)
        return fault_out_of_memory(error);
    result->root = root_value(&w);
    *places = (record_places){{find_record}, w.places, w.place_count};
    result->source.places = &places->map;
    if (!builder_finish(&w.out, error))
        return false;
    attach_tasks(model, scope, value_get(&result->root, SPAN("tasks")));
    return true;
}
