#include "gate/drafts/day_network.h"

#include "base/date.h"
#include "base/decimal.h"
#include "gate/drafts/view.h"
#include "gate/schedule/words.h"
#include "model/id.h"

int64_t day_count_of(const value *number)
{
    decimal parsed;
    int64_t count;
    bool is_whole = value_to_decimal(number, &parsed) && decimal_to_whole(parsed, &count);
    return is_whole && count >= -LAST_DAY && count <= LAST_DAY ? count : NO_DAYS;
}

int64_t civil_day_of(const value *date)
{
    moment day =
        value_is(date, VALUE_TEXT) ? moment_parse_plain_day(value_span(date)) : (moment){0};
    return day.is_valid ? day.microseconds / MOMENT_DAY : NO_DAYS;
}

int64_t day_network_instant(const day_network *net, const value *date)
{
    int64_t day = civil_day_of(date);
    return day == NO_DAYS
               ? NO_DAYS
               : calendar_worked_before(&net->days, day * SECONDS_PER_DAY) / SECONDS_PER_DAY;
}

int64_t day_network_date(const day_network *net, int64_t when)
{
    return calendar_start_at(&net->days, when * SECONDS_PER_DAY) / SECONDS_PER_DAY;
}

static bool read_week(const value *names, calendar *days)
{
    if (value_is_absent_or_null(names)) {
        *days = calendar_of_weekdays;
        return true;
    }
    for (size_t i = 0; names->kind == VALUE_LIST && i < value_length(names); i++) {
        size_t day = 0;
        while (day < DAYS_PER_WEEK && !value_is_text(value_item(names, i), weekday_name(day)))
            day++;
        if (day == DAYS_PER_WEEK)
            return false;
        days->week[day] = calendar_of_clock.week[day];
    }
    return names->kind == VALUE_LIST && value_length(names);
}

static bool gather_holidays(const value *dates, buffer *exceptions)
{
    for (size_t i = 0; value_is(dates, VALUE_LIST) && i < value_length(dates); i++) {
        int64_t day = civil_day_of(value_item(dates, i));
        if (day == NO_DAYS)
            return false;
        calendar_gather(exceptions, day, (working_day){0});
    }
    return value_is_absent_or_null(dates) || dates->kind == VALUE_LIST;
}

static bool read_calendar(day_network *net, const value *draft, arena *pool)
{
    buffer holidays = {0};
    bool is_readable = read_week(value_get(draft, SPAN("working_days")), &net->days) &&
                       gather_holidays(value_get(draft, SPAN("holidays")), &holidays);
    bool ok = calendar_finish(&net->days, &holidays, pool);
    buffer_free(&holidays);
    net->start =
        ok && is_readable ? day_network_instant(net, value_get(draft, SPAN("start"))) : NO_DAYS;
    return ok;
}

/* What the index holds for an id that two tasks share, so that it leads to neither. */
static const day_task shared_id;

static bool read_task(day_network *net, day_task *task, const value *written, id_index *by_id)
{
    const value *limit = value_get(written, SPAN("not_before"));
    *task = (day_task){
        .written = written,
        .id = value_get(written, SPAN("id")),
        .duration = day_count_of(value_get(written, SPAN("duration_days"))),
        .not_before = day_network_instant(net, limit),
        .start = NO_DAYS,
        .late_start = NO_DAYS,
    };
    bool has_unreadable_limit = !value_is_absent_or_null(limit) && task->not_before == NO_DAYS;
    task->duration = task->duration < 0 || has_unreadable_limit ? NO_DAYS : task->duration;
    if (!value_is_id(task->id))
        return true;
    const void **slot = id_index_slot(by_id, task->id);
    if (slot)
        *slot = *slot ? &shared_id : task;
    return slot != NULL;
}

/* Adds a link to its predecessor's chain, unless it is a repeat. Links are read task by task, so
 * the earlier ones between the same two tasks are at the front of that chain, and there are at most
 * four. */
static void join(day_link *link)
{
    for (const day_link *out = link->from->first_out; out && out->to == link->to;
         out = out->next_out)
        link->is_repeat |= out->type == link->type;
    if (link->is_repeat)
        return;
    link->next_out = link->from->first_out;
    link->from->first_out = link;
    link->to->links_awaited++;
}

static void read_link(day_link *link, const value *written, day_task *to, const id_index *by_id)
{
    const value *type = value_get(written, SPAN("type"));
    const value *lag = value_get(written, SPAN("lag_days"));
    const day_task *from = id_index_get(by_id, link_id(written));
    int type_index =
        value_is_absent_or_null(type) ? LINK_FS : word_index(type, link_type_words, NO_WORD);
    *link = (day_link){
        .written = written,
        .to = to,
        .type = type_index == NO_WORD ? LINK_FS : (link_type)type_index,
        .lag = value_is_absent_or_null(lag) ? 0 : day_count_of(lag),
    };
    if (from && from != &shared_id && type_index != NO_WORD && link->lag != NO_DAYS) {
        link->from = (day_task *)from;
        join(link);
    }
    to->has_sound_links &= link->from && !link->is_repeat;
}

/* Reads a task's links. Where `depends_on` is missing they may be under some other key, so only the
 * first task is then taken to have none. */
static bool read_links(day_task *task, bool is_first, const id_index *by_id, arena *pool)
{
    const value *given = value_get(task->written, SPAN("depends_on"));
    task->has_sound_links = value_is(given, VALUE_LIST) || (is_first && !given);
    task->link_count = value_is(given, VALUE_LIST) ? value_length(given) : 0;
    task->links = arena_alloc(pool, task->link_count * sizeof *task->links);
    for (size_t i = 0; task->links && i < task->link_count; i++)
        read_link(&task->links[i], value_item(given, i), task, by_id);
    return task->links != NULL;
}

bool day_network_read(day_network *net, const value *draft, arena *pool)
{
    const value *tasks = view_list(draft, SPAN("tasks"));
    buffer work = {0};
    id_index by_id = {.work = &work};
    *net = (day_network){.count = value_length(tasks), .finish = NO_DAYS};
    net->tasks = arena_alloc(pool, net->count * sizeof *net->tasks);
    bool ok = net->tasks && read_calendar(net, draft, pool) &&
              hash_map_init(&by_id.by_text, pool, net->count);
    for (size_t i = 0; ok && i < net->count; i++)
        ok = read_task(net, &net->tasks[i], value_item(tasks, i), &by_id);
    for (size_t i = 0; ok && i < net->count; i++)
        ok = read_links(&net->tasks[i], i == 0, &by_id, pool);
    ok = ok && !work.failed;
    buffer_free(&work);
    return ok;
}
