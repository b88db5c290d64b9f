/* The tree of a schedule, which docs/schedules.md describes. */
#include "gate/schedule/schedule.h"

#include "base/decimal.h"
#include "formats/builder.h"
#include "gate/schedule/scope.h"

/* A record of the file. A value's offset is the index of its record. */
typedef struct {
    uint32_t line;
    span id;
    const span *name; /* NULL unless users know the record by it */
} record_place;

typedef struct {
    place_map map;
    const record_place *each;
    size_t count;
} record_places;

typedef struct {
    const schedule_file *file;
    tree_builder out;
    buffer places;
    schedule_scope scope;
} writer;

static position find_record(const place_map *map, size_t offset, buffer *name)
{
    const record_places *places = (const record_places *)map;
    const record_place *place = &places->each[offset < places->count ? offset : 0];
    buffer_add_string(name, text_show(place->id).text);
    if (place->name && place->name->length)
        buffer_printf(name, " %s", text_show(*place->name).text);
    return (position){place->line, 1};
}

static size_t enter_record(writer *w, record_place place)
{
    w->out.offset = w->places.length / sizeof place;
    buffer_add(&w->places, (span){(const char *)&place, sizeof place});
    return w->out.offset;
}

static void put_text(writer *w, span key, span text)
{
    builder_put(&w->out, key, builder_text(&w->out, text));
}

static void put_if_true(writer *w, span key, bool flag)
{
    if (flag)
        builder_put(&w->out, key, builder_flag(&w->out, true));
}

static void put_date(writer *w, span key, int64_t date)
{
    if (date == SCHEDULE_BLANK)
        return;
    civil_add_time(&w->out.spelling, date);
    builder_put(&w->out, key, builder_spelt(&w->out, VALUE_TEXT));
}

/* Four places keep every second of an hour. */
static void put_ratio(writer *w, span key, int64_t seconds, int64_t unit)
{
    if (seconds == SCHEDULE_BLANK)
        return;
    if (seconds >= 0 && seconds % unit == 0) {
        builder_put(&w->out, key, builder_count(&w->out, (size_t)(seconds / unit)));
        return;
    }
    decimal_coefficient scaled = (decimal_coefficient)seconds * 10000;
    decimal ratio = {(scaled + (seconds < 0 ? -unit : unit) / 2) / unit, -4};
    buffer_add_string(&w->out.spelling, decimal_show(decimal_trimmed(ratio)).text);
    builder_put(&w->out, key, builder_spelt(&w->out, VALUE_NUMBER));
}

static value id_of(writer *w, const schedule_task *task)
{
    if (!w->scope.has_several && schedule_keeps(&w->scope, task->project))
        return builder_text(&w->out, task->id);
    buffer_add(&w->out.spelling, task->project->name);
    buffer_add_byte(&w->out.spelling, '/');
    buffer_add(&w->out.spelling, task->id);
    return builder_spelt(&w->out, VALUE_TEXT);
}

static value link_value(writer *w, const schedule_link *link)
{
    const schedule_task *needed = link->predecessor;
    size_t mark = builder_open(&w->out);
    builder_put(&w->out, SPAN("id"), needed ? id_of(w, needed) : builder_text(&w->out, link->key));
    put_text(w, SPAN("type"), span_of(link->type));
    put_ratio(w, SPAN("lag_hours"), link->lag, 3600);
    put_if_true(w, SPAN("elapsed"), link->is_elapsed);
    put_if_true(w, SPAN("external"),
                needed ? !schedule_keeps(&w->scope, needed->project) : link->is_external);
    return builder_close_object(&w->out, mark);
}

static value links_value(writer *w, const schedule_task *task, record_place place)
{
    size_t own_offset = w->out.offset;
    size_t mark = builder_open(&w->out);
    for (const schedule_link *link = task->first_link; link; link = link->next) {
        place.line = link->line;
        enter_record(w, place);
        builder_add(&w->out, link_value(w, link));
    }
    w->out.offset = own_offset;
    return builder_close_list(&w->out, mark);
}

static void put_dates(writer *w, const schedule_task *task)
{
    schedule_dates current = schedule_current_dates(task);
    put_date(w, SPAN("start"), current.start);
    put_date(w, SPAN("end"), current.end);
    put_if_true(w, SPAN("unscheduled"), schedule_is_unscheduled(task));
    put_date(w, SPAN("actual_start"), task->actual.start);
    put_date(w, SPAN("actual_end"), task->actual.end);
    put_date(w, SPAN("baseline_start"), task->baseline.start);
    put_date(w, SPAN("baseline_end"), task->baseline.end);
}

static int64_t day_of(const schedule_task *task)
{
    return task->is_elapsed ? SECONDS_PER_DAY : task->calendar->day_seconds;
}

static void put_lengths(writer *w, const schedule_task *task)
{
    int64_t day = day_of(task);
    put_ratio(w, SPAN("duration_days"), task->duration, day);
    if (!task->is_elapsed)
        put_ratio(w, SPAN("remaining_hours"), task->remaining, 3600);
    put_ratio(w, SPAN("total_float_days"), task->total_float, day);
    put_text(w, SPAN("calendar"), task->calendar->id);
}

static void put_constraints(writer *w, const schedule_task *task)
{
    static const char *const keys[][2] = {{"constraint", "constraint_date"},
                                          {"second_constraint", "second_constraint_date"}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (task->constraints[i].kind.length == 0)
            continue;
        put_text(w, span_of(keys[i][0]), task->constraints[i].kind);
        put_date(w, span_of(keys[i][1]), task->constraints[i].date);
    }
    put_if_true(w, SPAN("overrides_logic"), task->overrides_logic);
    put_if_true(w, SPAN("manual"), task->is_manual);
    put_if_true(w, SPAN("inactive"), task->is_inactive);
    put_if_true(w, SPAN("resource_dependent"), task->is_resource_dependent);
}

static value task_value(writer *w, const schedule_task *task)
{
    w->out.offset = w->places.length / sizeof(record_place);
    value id = id_of(w, task);
    record_place place = {task->line, value_span(&id),
                          w->file->ids_are_hidden ? &task->name : NULL};
    enter_record(w, place);
    size_t mark = builder_open(&w->out);
    builder_put(&w->out, SPAN("id"), id);
    put_text(w, SPAN("name"), task->name);
    if (w->scope.has_several) {
        put_text(w, SPAN("project"), task->project->name);
        put_date(w, SPAN("data_date"), task->project->data_date);
    }
    put_text(w, SPAN("type"), span_of(task->type));
    put_text(w, SPAN("status"), span_of(task->status));
    put_dates(w, task);
    builder_put(&w->out, SPAN("depends_on"), links_value(w, task, place));
    put_lengths(w, task);
    put_constraints(w, task);
    builder_put(&w->out, SPAN("predecessor_count"), builder_count(&w->out, task->predecessors));
    builder_put(&w->out, SPAN("successor_count"), builder_count(&w->out, task->successors));
    builder_put(&w->out, SPAN("resource_count"), builder_count(&w->out, task->resources));
    return builder_close_object(&w->out, mark);
}

static value hours_value(writer *w, working_day day)
{
    size_t mark = builder_open(&w->out);
    for (const shift *each = day.shifts; day.count--; each++) {
        buffer_printf(&w->out.spelling, "%02d:%02d-%02d:%02d", each->from / 60, each->from % 60,
                      each->to / 60, each->to % 60);
        builder_add(&w->out, builder_spelt(&w->out, VALUE_TEXT));
    }
    return builder_close_list(&w->out, mark);
}

static void put_working_hours(writer *w, const calendar *hours)
{
    size_t mark = builder_open(&w->out);
    for (size_t i = 0; i < DAYS_PER_WEEK; i++)
        builder_put(&w->out, span_of(weekday_name(i)), hours_value(w, hours->week[i]));
    builder_put(&w->out, SPAN("week"), builder_close_object(&w->out, mark));
    mark = builder_open(&w->out);
    for (size_t i = 0; i < hours->exception_count; i++) {
        size_t entry = builder_open(&w->out);
        civil_add_date(&w->out.spelling, hours->exceptions[i].day);
        builder_put(&w->out, SPAN("date"), builder_spelt(&w->out, VALUE_TEXT));
        builder_put(&w->out, SPAN("hours"), hours_value(w, hours->exceptions[i].hours));
        builder_add(&w->out, builder_close_object(&w->out, entry));
    }
    builder_put(&w->out, SPAN("exceptions"), builder_close_list(&w->out, mark));
}

static value calendar_value(writer *w, const schedule_calendar *source)
{
    enter_record(w, (record_place){source->line, source->name, NULL});
    size_t mark = builder_open(&w->out);
    put_text(w, SPAN("id"), source->id);
    put_text(w, SPAN("name"), source->name);
    put_ratio(w, SPAN("hours_per_day"), source->day_seconds, 3600);
    if (source->is_readable)
        put_working_hours(w, &source->hours);
    return builder_close_object(&w->out, mark);
}

static void put_project(writer *w, const schedule_project *project)
{
    const schedule_calendar *own = project->calendar;
    put_date(w, SPAN("data_date"), project->data_date);
    if (own)
        put_text(w, SPAN("calendar"), own->id);
    put_text(w, SPAN("lag_calendar"), span_of(project->lag_calendar));
}

static void put_outlook(writer *w, const schedule_project *project)
{
    const schedule_task *last = project->last_open;
    put_date(w, SPAN("end"), project->end);
    if (!last)
        return;
    if (last->calendar->is_readable && project->data_date != SCHEDULE_BLANK)
        put_ratio(w, SPAN("remaining_days"),
                  calendar_seconds_between(&last->calendar->hours, project->data_date,
                                           schedule_current_dates(last).end),
                  last->calendar->day_seconds);
    put_ratio(w, SPAN("total_float_days"), last->total_float, day_of(last));
}

static void put_list(writer *w, span key, size_t mark)
{
    w->out.offset = 0;
    builder_put(&w->out, key, builder_close_list(&w->out, mark));
}

static void put_all_names(writer *w)
{
    const schedule_project *first = w->file->first_project;
    for (const schedule_project *project = first; project; project = project->next) {
        buffer_add_string(&w->out.spelling, project == first ? "" : ", ");
        buffer_add(&w->out.spelling, project->name);
    }
    builder_put(&w->out, SPAN("project"), builder_spelt(&w->out, VALUE_TEXT));
}

static void put_projects(writer *w, const schedule_project *main)
{
    size_t list = builder_open(&w->out);
    for (const schedule_project *project = w->file->first_project; project;
         project = project->next) {
        if (main ? project != main : w->scope.has_several && project->task_count == 0)
            continue;
        enter_record(w, (record_place){project->line, project->name, NULL});
        size_t mark = builder_open(&w->out);
        put_text(w, SPAN("project"), project->name.bytes ? project->name : SPAN(""));
        put_project(w, project);
        put_outlook(w, project);
        builder_add(&w->out, builder_close_object(&w->out, mark));
    }
    put_list(w, SPAN("projects"), list);
}

static value root_value(writer *w, const schedule_project *main)
{
    enter_record(w,
                 main ? (record_place){main->line, main->name, NULL} : (record_place){.line = 1});
    size_t root = builder_open(&w->out);
    put_text(w, SPAN("source"), span_of(w->file->source));
    if (main && main->name.bytes)
        put_text(w, SPAN("project"), main->name);
    if (main)
        put_project(w, main);
    else if (w->file->first_project)
        put_all_names(w);
    put_projects(w, main);
    size_t list = builder_open(&w->out);
    for (const schedule_calendar *each = w->file->first_calendar; each; each = each->next)
        if (each->is_used)
            builder_add(&w->out, calendar_value(w, each));
    put_list(w, SPAN("calendars"), list);
    list = builder_open(&w->out);
    for (const schedule_task *task = w->file->first_task; task; task = task->next)
        if (schedule_keeps(&w->scope, task->project))
            builder_add(&w->out, task_value(w, task));
    put_list(w, SPAN("tasks"), list);
    return builder_close_object(&w->out, root);
}

static const place_map *keep_places(const writer *w)
{
    record_places *places = arena_alloc(w->out.pool, sizeof *places);
    const char *each = arena_string(w->out.pool, buffer_span(&w->places));
    if (!places || !each || w->places.failed)
        return NULL;
    *places = (record_places){
        {find_record}, (const record_place *)each, w->places.length / sizeof(record_place)};
    return &places->map;
}

bool schedule_to_tree(schedule_file *file, read_options options, reading *result, fault *error)
{
    writer w = {.file = file, .out.pool = file->pool};
    if (!schedule_settle(file, options, &w.scope, error))
        return false;
    result->root = root_value(&w, w.scope.main);
    result->source.places = keep_places(&w);
    w.out.failed |= !result->source.places;
    buffer_free(&w.places);
    return builder_finish(&w.out, error);
}
