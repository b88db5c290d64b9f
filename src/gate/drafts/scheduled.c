/* The view `scheduled`: a drafted schedule with what its logic gives. */
#include "gate/drafts/drafts.h"

#include "base/date.h"
#include "gate/drafts/day_network.h"
#include "gate/drafts/view.h"
#include "gate/schedule/words.h"
#include "model/id.h"
#include "model/show.h"

typedef struct {
    const day_network *net;
    tree_builder out;
} viewer;

static bool is_date_of(const viewer *v, const value *date, int64_t when)
{
    return civil_day_of(date) == day_network_date(v->net, when);
}

/* Puts the date of the instant `when`, and returns whether `stated` is that date. Nearly every
 * stated date is right, and is then reused and not spelt again. */
static bool put_date(viewer *v, span key, const value *stated, int64_t when)
{
    bool is_right = is_date_of(v, stated, when);
    if (!is_right)
        civil_add_date(&v->out.spelling, day_network_date(v->net, when));
    builder_put(&v->out, key, is_right ? *stated : builder_spelt(&v->out, VALUE_TEXT));
    return is_right;
}

static value days_value(viewer *v, int64_t days)
{
    if (days >= 0)
        return builder_count(&v->out, (size_t)days);
    buffer_printf(&v->out.spelling, "%lld", (long long)days);
    return builder_spelt(&v->out, VALUE_NUMBER);
}

/* The working day that a task's `start` should name. A milestone lies between two days, and may
 * bear either. If it bears neither, it gets the day on which the work that it waits for ends, or
 * else on which work starts. */
static int64_t first_day_of(const viewer *v, const day_task *task)
{
    if (task->duration)
        return task->start;
    const char *const keys[] = {"start", "end"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        for (int64_t day = task->start - 1; day <= task->start; day++)
            if (is_date_of(v, value_get(task->written, span_of(keys[i])), day))
                return day;
    bool follows_work = task->driver && link_is_from_finish(task->driver->type) &&
                        task->start > v->net->start && task->start > task->not_before;
    return task->start - follows_work;
}

static int64_t last_day_of(const viewer *v, const day_task *task)
{
    return task->duration ? task->start + task->duration - 1 : first_day_of(v, task);
}

/* Adds words for what decides the task's start. */
static void spell_driver(buffer *out, const day_network *net, const day_task *task)
{
    const day_link *link = task->driver;
    if (task->is_trusted)
        buffer_add_string(out, "its own start");
    else if (!link)
        buffer_add_string(out,
                          task->not_before > net->start ? "its not_before" : "the project's start");
    else
        buffer_printf(out, "its %s link from %s", link_type_words[link->type],
                      value_show(link->from->id).text);
    if (link && link->lag && !task->is_trusted)
        buffer_printf(out, " with a lag of %lld", (long long)link->lag);
}

static void put_dates(viewer *v, const day_task *task)
{
    const value *start = value_get(task->written, SPAN("start"));
    const value *end = value_get(task->written, SPAN("end"));
    bool starts_right = put_date(v, SPAN("start"), start, first_day_of(v, task));
    bool ends_right = put_date(v, SPAN("end"), end, last_day_of(v, task));
    if (starts_right && ends_right)
        return;
    spell_driver(&v->out.spelling, v->net, task);
    builder_put(&v->out, SPAN("driver"), builder_spelt(&v->out, VALUE_TEXT));
}

static value id_of(viewer *v, const day_task *task)
{
    return task->id ? *task->id : builder_null(&v->out);
}

static void put_overload(viewer *v, const day_task *task)
{
    size_t mark = builder_open(&v->out);
    builder_put(&v->out, SPAN("demand"), days_value(v, task->demand));
    builder_put(&v->out, SPAN("capacity"), days_value(v, task->capacity));
    size_t list = builder_open(&v->out);
    for (size_t i = task->sharer_count; i-- > 0;)
        builder_add(&v->out, id_of(v, task->sharers[i]));
    builder_put(&v->out, SPAN("tasks"), builder_close_list(&v->out, list));
    builder_put(&v->out, SPAN("overload"), builder_close_object(&v->out, mark));
}

/* Gives a link as an object with its id, type and lag, however it was written. */
static value view_link(viewer *v, const day_link *link)
{
    tree_builder *out = &v->out;
    const value *id = link_id(link->written);
    size_t mark = builder_open(out);
    out->offset = link->written->offset;
    builder_put(out, SPAN("id"), id ? *id : builder_null(out));
    builder_put(out, SPAN("type"), builder_text(out, span_of(link_type_words[link->type])));
    const value *written_lag = value_get(link->written, SPAN("lag_days"));
    value lag = days_value(v, link->lag == NO_DAYS ? 0 : link->lag);
    lag.offset = written_lag ? written_lag->offset : lag.offset;
    builder_put(out, SPAN("lag_days"), lag);
    size_t computed = builder_open(out);
    builder_put(out, SPAN("is_repeat"), builder_flag(out, link->is_repeat));
    if (link->from && link->from->duration != NO_DAYS)
        builder_put(out, SPAN("predecessor_days"), days_value(v, link->from->duration));
    return view_close_copy(out, link->written, mark, computed);
}

static value view_task(viewer *v, const day_task *task)
{
    tree_builder *out = &v->out;
    size_t mark =
        view_open_copy(out, task->written, (const char *[]){"depends_on", COMPUTED, NULL});
    size_t links = builder_open(out);
    for (size_t i = 0; i < task->link_count; i++)
        builder_add(out, view_link(v, &task->links[i]));
    out->offset = task->written->offset;
    builder_put(out, SPAN("depends_on"), builder_close_list(out, links));
    size_t computed = builder_open(out);
    if (day_task_is_placed(task))
        put_dates(v, task);
    if (task->late_start != NO_DAYS) {
        builder_put(out, SPAN("total_float_days"), days_value(v, task->late_start - task->start));
        builder_put(out, SPAN("critical"), builder_flag(out, task->late_start == task->start));
    }
    if (task->sharers)
        put_overload(v, task);
    return view_close_copy(out, task->written, mark, computed);
}

static bool has_no_predecessor(const day_task *task)
{
    return task->has_sound_links && task->link_count == 0;
}

static bool has_no_successor(const day_task *task)
{
    return !task->first_out;
}

static void add_pair(viewer *v, const day_task *task, const day_task *other)
{
    size_t mark = builder_open(&v->out);
    builder_put(&v->out, SPAN("id"), id_of(v, task));
    builder_put(&v->out, SPAN("other"), id_of(v, other));
    builder_add(&v->out, builder_close_object(&v->out, mark));
}

/* The tasks that end last, if that is after a milestone which is the only task with no successor.
 */
static value list_overrunning(viewer *v)
{
    const day_network *net = v->net;
    const day_task *end = net->tasks + net->count;
    const day_task *last = NULL;
    size_t open_ends = 0;
    for (const day_task *task = net->tasks; task < end; task++) {
        last = has_no_successor(task) ? task : last;
        open_ends += has_no_successor(task);
    }
    bool is_overrun = net->finish != NO_DAYS && open_ends == 1 && last->duration == 0 &&
                      last->start < net->finish;
    size_t list = builder_open(&v->out);
    for (const day_task *task = net->tasks; is_overrun && task < end; task++)
        if (task->duration && task->start + task->duration == net->finish)
            add_pair(v, task, last);
    return builder_close_list(&v->out, list);
}

/* Lists the open starts, or the open ends, beyond the one that a schedule may have. That one is the
 * first in the draft, or with `keeps_last` the last, and each entry names it as `other`. */
static value list_open_ends(viewer *v, bool (*is_open)(const day_task *task), bool keeps_last)
{
    const day_network *net = v->net;
    const day_task *kept = NULL;
    for (const day_task *task = net->tasks; task < net->tasks + net->count; task++)
        if (is_open(task) && (keeps_last || !kept))
            kept = task;
    size_t list = builder_open(&v->out);
    for (const day_task *task = net->tasks; kept && task < net->tasks + net->count; task++)
        if (task != kept && is_open(task))
            add_pair(v, task, kept);
    return builder_close_list(&v->out, list);
}

/* False if some link leads nowhere. It was meant for some task, which then has a successor after
 * all. */
static bool are_successors_known(const day_network *net)
{
    for (const day_task *task = net->tasks; task < net->tasks + net->count; task++)
        if (!task->has_sound_links)
            return false;
    return true;
}

/* The project's end is the last day of work, or the later day that a last milestone bears. */
static void put_finish(viewer *v, const value *stated)
{
    const day_network *net = v->net;
    int64_t last_work = net->finish > net->start ? net->finish - 1 : net->start;
    int64_t last = last_work;
    for (const day_task *task = net->tasks; task < net->tasks + net->count; task++)
        if (task->duration == 0 && last_day_of(v, task) > last)
            last = last_day_of(v, task);
    put_date(v, SPAN("end"), stated, is_date_of(v, stated, last_work) ? last_work : last);
    put_date(v, SPAN("last_working_day"), NULL, last_work);
}

static value view_draft(viewer *v, const value *draft)
{
    const day_network *net = v->net;
    tree_builder *out = &v->out;
    size_t mark = view_open_copy(out, draft, (const char *[]){"tasks", COMPUTED, NULL});
    size_t tasks = builder_open(out);
    for (size_t i = 0; i < net->count; i++)
        builder_add(out, view_task(v, &net->tasks[i]));
    out->offset = draft->offset;
    builder_put(out, SPAN("tasks"), builder_close_list(out, tasks));
    size_t computed = builder_open(out);
    builder_put(out, SPAN("other_starts"), list_open_ends(v, has_no_predecessor, false));
    builder_put(out, SPAN("other_ends"),
                are_successors_known(net) ? list_open_ends(v, has_no_successor, true)
                                          : builder_close_list(out, builder_open(out)));
    builder_put(out, SPAN("overrunning"), list_overrunning(v));
    if (net->doubted)
        builder_put(out, SPAN("doubted"), id_of(v, net->doubted));
    if (net->finish != NO_DAYS)
        put_finish(v, value_get(draft, SPAN("end")));
    return view_close_copy(out, draft, mark, computed);
}

bool draft_schedule(const value *draft, arena *pool, value *view, fault *error)
{
    arena scratch = {0};
    day_network net;
    viewer v = {&net, .out.pool = pool};
    if (day_network_read(&net, draft, &scratch) && day_network_run(&net, &scratch) &&
        day_network_weigh_crews(&net, draft, &scratch))
        *view = view_draft(&v, draft);
    else
        v.out.failed = true;
    arena_free(&scratch);
    return builder_finish(&v.out, error);
}
