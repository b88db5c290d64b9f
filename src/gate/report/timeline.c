#include "gate/report/timeline.h"

#include "base/civil.h"
#include "gate/schedule/tracked.h"
#include "gate/schedule/tree_fields.h"
#include "gate/schedule/tree_projects.h"
#include "model/derived.h"

static bool has_no_time(const value *date)
{
    return moment_parse_plain_day(value_span(date)).is_valid;
}

static int64_t time_of(const value *date)
{
    return moment_parse(value_span(date)).microseconds / MOMENT_SECOND;
}

/* The range of a bar. A milestone may have only one of its dates. An end with no time of day is the
 * last day of work, so the bar covers that day, and a milestone with such a date stands at noon. */
static time_range read_range(const value *start, const value *end, bool is_milestone)
{
    start = day_written(start) == NO_DAY ? end : start;
    end = day_written(end) == NO_DAY ? start : end;
    if (day_written(end) == NO_DAY)
        return (time_range){.first_day = NO_DAY, .last_day = NO_DAY};
    time_range range = {time_of(start), time_of(end), day_written(start), day_written(end)};
    if (has_no_time(end))
        range.to += is_milestone ? SECONDS_PER_DAY / 2 : SECONDS_PER_DAY;
    if (has_no_time(start) && is_milestone)
        range.from += SECONDS_PER_DAY / 2;
    return range;
}

static bool is_type_of_work(const value *type)
{
    return !value_is_text(type, "summary") && !value_is_text(type, "level_of_effort");
}

static timeline_task read_task(const value *row, const value *task)
{
    const value *type = value_get(task, SPAN("type"));
    const value *duration = value_get(task, SPAN("duration_days"));
    bool is_milestone = type ? value_is_text(type, "milestone")
                             : value_is(duration, VALUE_NUMBER) && tree_is_zero(duration);
    return (timeline_task){
        .row = row,
        .task = task,
        .dates =
            read_range(value_get(task, SPAN("start")), value_get(task, SPAN("end")), is_milestone),
        .baseline = read_range(value_get(task, SPAN("baseline_start")),
                               value_get(task, SPAN("baseline_end")), is_milestone),
        .is_milestone = is_milestone,
        .is_work = is_type_of_work(type) && !tree_flag(task, SPAN("inactive")),
    };
}

static void count_finish(timeline_project *project, const timeline_task *own)
{
    const value *agreed_type = value_get(own->task, SPAN("baseline_type"));
    bool was_work = is_type_of_work(agreed_type ? agreed_type : value_get(own->task, SPAN("type")));
    if (own->is_work && own->dates.last_day > project->finish)
        project->finish = own->dates.last_day;
    if (was_work && own->baseline.last_day > project->baseline_finish)
        project->baseline_finish = own->baseline.last_day;
}

static bool read_projects(timeline *self, const value *root, arena *pool)
{
    value listed = tree_projects(root);
    hash_map by_name;
    self->project_count = value_length(&listed);
    self->projects = arena_zeroed(pool, self->project_count, sizeof *self->projects);
    if (!self->projects || !tree_index_projects(&by_name, root, pool))
        return false;
    for (size_t i = 0; i < self->project_count; i++) {
        const value *project = value_item(&listed, i);
        const value *date = value_get(project, SPAN("data_date"));
        self->projects[i] =
            (timeline_project){tree_project_name(project), NO_DAY, NO_DAY,
                               day_written(date ? date : value_get(root, SPAN("data_date")))};
    }
    for (timeline_task *each = self->tasks; each < self->tasks + self->count; each++) {
        const value *project = self->project_count == 1
                                   ? listed.children
                                   : hash_map_get(&by_name, tree_project_name(each->task));
        each->project = project ? (size_t)(project - listed.children) : 0;
        if (project)
            count_finish(&self->projects[each->project], each);
    }
    return true;
}

static bool index_tasks(timeline *self, arena *pool)
{
    self->by_id.work = &self->work;
    if (!hash_map_init(&self->by_id.by_text, pool, self->own_count))
        return false;
    for (const timeline_task *each = self->tasks; each < self->tasks + self->own_count; each++) {
        const value *id = value_get(each->task, SPAN("id"));
        if (!value_is_id(id) || !range_is_set(each->dates))
            continue;
        const void **slot = id_index_slot(&self->by_id, id);
        if (!slot)
            return false;
        *slot = each;
    }
    return true;
}

/* The document's tasks and then the deleted ones, or NULL when memory runs out. A baseline that
 * cannot be held against the document is the rules' to report, and gives no task a baseline. */
static const value *track_tasks(const judged_document *judged, arena *pool)
{
    const derivation *derived = judged->derived;
    value tracked;
    fault error;
    if (schedule_track(derived->document, derived->baseline, pool, &tracked, &error) ||
        (error.kind != FAULT_OUT_OF_MEMORY &&
         schedule_track(derived->document, NULL, pool, &tracked, &error)))
        return value_get(&tracked, SPAN("tasks_and_deleted"));
    return error.kind == FAULT_OUT_OF_MEMORY ? NULL : value_get(judged->root, SPAN("tasks"));
}

bool timeline_read(timeline *self, const judged_document *judged, arena *pool)
{
    *self = (timeline){0};
    const value *rows = value_get(judged->root, SPAN("tasks"));
    if (!value_is(rows, VALUE_LIST) || !value_length(rows))
        return true;
    const value *tasks = track_tasks(judged, pool);
    self->tasks = tasks ? arena_zeroed(pool, value_length(tasks), sizeof *self->tasks) : NULL;
    if (!self->tasks)
        return false;
    self->own_count = value_length(rows);
    self->count = value_length(tasks);
    for (size_t i = 0; i < self->count; i++) {
        bool is_deleted = i >= self->own_count;
        self->tasks[i] = read_task(value_item(is_deleted ? tasks : rows, i), value_item(tasks, i));
        self->tasks[i].is_deleted = is_deleted;
    }
    return read_projects(self, judged->root, pool) && index_tasks(self, pool) && !self->work.failed;
}

void timeline_free(timeline *self)
{
    buffer_free(&self->work);
}

timeline_task *timeline_predecessor(const timeline *self, const value *link)
{
    return link ? (timeline_task *)id_index_get(&self->by_id, link_id(link)) : NULL;
}

static bool joins_start(const value *link, size_t side)
{
    const value *type = value_get(link, SPAN("type"));
    span name =
        value_is(type, VALUE_TEXT) && value_length(type) == 2 ? value_span(type) : SPAN("FS");
    return ascii_lower(name.bytes[side]) == 's';
}

int64_t link_time_from(const value *link, const timeline_task *predecessor)
{
    return joins_start(link, 0) ? predecessor->dates.from : predecessor->dates.to;
}

int64_t link_time_to(const value *link, const timeline_task *successor)
{
    return joins_start(link, 1) ? successor->dates.from : successor->dates.to;
}
