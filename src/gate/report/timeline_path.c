/* The longest path of a timeline. The engine finds that of an export, and a draft that has been
 * scheduled has its own. In any other schedule it is traced back through the dates as they stand.
 */
#include "gate/report/timeline.h"

#include "gate/engine/computed.h"
#include "gate/schedule/tree_fields.h"
#include "model/derived.h"

/* Marks the engine's longest path. The model lists the tasks of the tree in their order, but among
 * those of projects that were not picked. */
static bool mark_recomputed(timeline *self, schedule *model)
{
    arena scratch = {0};
    fault error;
    const computed_schedule *computed = schedule_compute(model, &scratch, &error);
    for (size_t i = 0, listed = 0; computed && i < model->task_count; i++)
        if (model->tasks[i].node && listed < self->own_count)
            self->tasks[listed++].is_on_path = computed->results[i].is_on_longest_path;
    self->path = computed ? PATH_RECOMPUTED : PATH_NONE;
    arena_free(&scratch);
    return computed || error.kind != FAULT_OUT_OF_MEMORY;
}

/* Marks the critical tasks of a draft, if the policy has asked for the derived value `scheduled`.
 * Only such a policy means its conventions to hold. */
static void mark_scheduled_draft(timeline *self, const derivation *derived)
{
    const value *tasks = NULL;
    for (const derived_slot *slot = derived->slots; slot < derived->slots + LIMIT_DERIVED_VALUES;
         slot++)
        if (slot->spec && !slot->failure && strcmp(slot->spec->name, "scheduled") == 0)
            tasks = value_get(slot->result, SPAN("tasks"));
    if (!value_is(tasks, VALUE_LIST) || value_length(tasks) != self->own_count)
        return;
    for (size_t i = 0; i < self->own_count; i++)
        self->tasks[i].is_on_path =
            tree_flag(value_get(value_item(tasks, i), SPAN("computed")), SPAN("critical"));
    self->path = PATH_OF_DRAFT;
}

static bool is_open_work(const timeline_task *own)
{
    return own->is_work && range_is_set(own->dates) && !timeline_task_is_complete(own);
}

/* How much later the task is than this link asks, with its lag on the clock. */
static int64_t room_in(const value *link, const timeline_task *from, const timeline_task *to)
{
    int64_t days = tree_seconds(value_get(link, SPAN("lag_days")), SECONDS_PER_DAY);
    int64_t hours = tree_seconds(value_get(link, SPAN("lag_hours")), SECONDS_PER_HOUR);
    int64_t lag = days != SCHEDULE_BLANK ? days : hours != SCHEDULE_BLANK ? hours : 0;
    return link_time_to(link, to) - link_time_from(link, from) - lag;
}

typedef struct {
    timeline *all;
    size_t *marked; /* the indexes of the tasks on the path, in the order in which they were met */
    size_t count;
} path_trace;

static void mark(path_trace *trace, timeline_task *own)
{
    if (own->is_on_path || !is_open_work(own))
        return;
    own->is_on_path = true;
    trace->marked[trace->count++] = (size_t)(own - trace->all->tasks);
}

/* The links with the least room drive the task. */
static void mark_drivers(path_trace *trace, const timeline_task *own)
{
    const value *links = value_get(own->task, SPAN("depends_on"));
    int64_t least = INT64_MAX;
    for (int round = 0; round < 2; round++)
        for (size_t i = 0; value_is(links, VALUE_LIST) && i < value_length(links); i++) {
            timeline_task *from = timeline_predecessor(trace->all, value_item(links, i));
            if (!from || !from->is_work)
                continue;
            int64_t room = room_in(value_item(links, i), from, own);
            least = room < least ? room : least;
            if (round == 1 && room == least)
                mark(trace, from);
        }
}

/* If no link leads to the work that ends last, there is no path to show. */
static bool mark_by_dates(timeline *self, arena *pool)
{
    path_trace trace = {self, .marked = arena_zeroed(pool, self->own_count, sizeof(size_t))};
    if (!trace.marked)
        return false;
    bool has_links = false;
    for (timeline_task *each = self->tasks; each < self->tasks + self->own_count; each++)
        if (each->dates.last_day == self->projects[each->project].finish) {
            has_links |= !value_is_empty(value_get(each->task, SPAN("depends_on")));
            mark(&trace, each);
        }
    for (size_t i = 0; i < trace.count; i++)
        if (has_links)
            mark_drivers(&trace, &self->tasks[trace.marked[i]]);
        else
            self->tasks[trace.marked[i]].is_on_path = false;
    self->path = has_links && trace.count ? PATH_BY_DATES : PATH_NONE;
    return true;
}

bool timeline_mark_longest_path(timeline *self, const judged_document *judged, arena *pool)
{
    schedule *model = judged->derived->document->schedule;
    if (!model)
        mark_scheduled_draft(self, judged->derived);
    else if (!mark_recomputed(self, model))
        return false;
    return self->path != PATH_NONE || mark_by_dates(self, pool);
}
