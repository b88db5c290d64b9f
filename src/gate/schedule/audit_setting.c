/* The calendars and projects of a schedule, read back from its tree. */
#include "gate/schedule/audit.h"

#include "base/pieces.h"

static const plan_calendar no_calendar = {.day_seconds = SECONDS_PER_DAY};
static const plan_calendar unknown_calendar = {.is_named = true, .day_seconds = SECONDS_PER_DAY};

typedef struct {
    audit *context;
    plan_setting *setting;
    audit_place place;
    bool is_out_of_memory;
} setting_reader;

task_date task_date_under(const value *node, span key)
{
    const value *written = value_get(node, key);
    task_date date = {.written = value_is_absent_or_null(written) ? NULL : written};
    if (value_is(written, VALUE_TEXT))
        date.when = moment_parse(value_span(written));
    return date;
}

void task_date_audit(audit *context, audit_place place, const char *key, task_date date)
{
    if (date.written && !date.when.is_valid)
        audit_wrong_type(context, place, key, date.written, "an ISO 8601 date, as in 2026-09-01");
}

bool seconds_of(const value *number, int64_t unit, int64_t *seconds)
{
    decimal exact;
    if (!value_is(number, VALUE_NUMBER) || !decimal_parse(value_span(number), &exact) ||
        !decimal_multiply(exact, decimal_of(unit), &exact) ||
        decimal_compare(decimal_abs(exact), decimal_of((int64_t)LAST_DAY * SECONDS_PER_DAY)) > 0)
        return false;
    for (; exact.exponent > 0 && exact.coefficient; exact.exponent--)
        exact.coefficient *= 10;
    int half = exact.coefficient < 0 ? -5 : 5;
    for (; exact.exponent < 0 && exact.coefficient; exact.exponent++)
        exact.coefficient = (exact.coefficient + (exact.exponent == -1 ? half : 0)) / 10;
    *seconds = (int64_t)exact.coefficient;
    return true;
}

static bool refuse(setting_reader *in, const char *name, const value *found, const char *expected)
{
    audit_wrong_type(in->context, in->place, name, found, expected);
    return false;
}

static bool read_hours(setting_reader *in, const value *list, working_day *day)
{
    static const char example[] = "a list of shifts, as in [\"08:00-12:00\", \"13:00-17:00\"]";
    shift_list shifts = {0};
    if (list && list->kind != VALUE_LIST)
        return refuse(in, "a day's hours", list, example);
    for (size_t i = 0; list && i < value_length(list); i++) {
        const value *item = value_item(list, i);
        span to = item->kind == VALUE_TEXT ? value_span(item) : SPAN("");
        span from = span_take_until(&to, '-');
        if (!shift_list_add(&shifts, span_trimmed(from), span_trimmed(to)))
            return refuse(in, "an entry of a day's hours", item, "a shift, as in 08:00-12:00");
    }
    in->is_out_of_memory |= !shift_list_finish(&shifts, &in->context->scratch, day);
    return !in->is_out_of_memory;
}

static bool read_week(setting_reader *in, const value *week, calendar *hours)
{
    if (week->kind != VALUE_OBJECT)
        return refuse(in, "week", week, "an object with the keys monday to sunday");
    for (size_t i = 0; i < value_length(week); i++) {
        const value *key = value_key_at(week, i);
        size_t day = 0;
        while (day < DAYS_PER_WEEK &&
               !span_equals_ignoring_case(value_span(key), span_of(weekday_name(day))))
            day++;
        if (day == DAYS_PER_WEEK)
            return refuse(in, "a key of week", key, "one of monday to sunday");
        if (!read_hours(in, value_member_at(week, i), &hours->week[day]))
            return false;
    }
    return true;
}

/* A bare date is a day off. */
static bool read_exception(setting_reader *in, const value *entry, buffer *gathered)
{
    const value *date = entry->kind == VALUE_OBJECT ? value_get(entry, SPAN("date")) : entry;
    moment when = value_is(date, VALUE_TEXT) ? moment_parse(value_span(date)) : (moment){0};
    working_day hours;
    if (!when.is_valid || when.has_zone)
        return refuse(in, "the date of an exception", date, "an ISO 8601 date, as in 2026-12-25");
    if (!read_hours(in, value_get(entry, SPAN("hours")), &hours))
        return false;
    calendar_gather(gathered, moment_days_between((moment){0}, when), hours);
    return true;
}

static bool read_exceptions(setting_reader *in, const value *list, calendar *hours)
{
    if (list && list->kind != VALUE_LIST)
        return refuse(in, "exceptions", list, "a list");
    buffer gathered = {0};
    bool ok = true;
    for (size_t i = 0; ok && list && i < value_length(list); i++)
        ok = read_exception(in, value_item(list, i), &gathered);
    in->is_out_of_memory |= !calendar_finish(hours, &gathered, &in->context->scratch);
    buffer_free(&gathered);
    return ok && !in->is_out_of_memory;
}

static const void *read_calendar(setting_reader *in, const value *node)
{
    plan_calendar *own = arena_zeroed(&in->context->scratch, 1, sizeof *own);
    if (!own)
        return NULL;
    const value *week = value_get(node, SPAN("week"));
    const value *day = value_get(node, SPAN("hours_per_day"));
    own->is_named = true;
    own->is_readable = week && read_week(in, week, &own->hours) &&
                       read_exceptions(in, value_get(node, SPAN("exceptions")), &own->hours);
    int64_t usual_day = calendar_day_seconds(&own->hours);
    own->day_seconds = usual_day ? usual_day : SECONDS_PER_DAY;
    if (day && !(seconds_of(day, 3600, &own->day_seconds) && own->day_seconds > 0))
        refuse(in, "hours_per_day", day, "a positive number");
    return own;
}

static const plan_calendar *calendar_named(const plan_setting *setting, const value *node,
                                           const plan_calendar *otherwise)
{
    const value *id = value_get(node, SPAN("calendar"));
    const plan_calendar *found = id_index_get(&setting->calendars, id);
    if (value_is_absent_or_null(id))
        return otherwise;
    return found ? found : &unknown_calendar;
}

static void fill_project(setting_reader *in, const value *node, plan_project *project)
{
    static const char *const bases[] = {
        [LAG_ON_PREDECESSOR] = "predecessor",
        [LAG_ON_SUCCESSOR] = "successor",
        [LAG_ON_PROJECT] = "project",
        [LAG_ON_CLOCK] = "clock",
    };
    const value *basis = value_get(node, SPAN("lag_calendar"));
    size_t chosen = 0;
    while (basis && chosen < COUNT_OF(bases) && !value_is_text(basis, bases[chosen]))
        chosen++;
    if (chosen == COUNT_OF(bases))
        refuse(in, "lag_calendar", basis, "predecessor, successor, project or clock");
    *project = (plan_project){
        .data_date = task_date_under(node, SPAN("data_date")),
        .calendar = calendar_named(in->setting, node, &no_calendar),
        .lags = (lag_basis)(chosen % COUNT_OF(bases)),
    };
    task_date_audit(in->context, in->place, "data_date", project->data_date);
}

static const void *read_project(setting_reader *in, const value *node)
{
    plan_project *own = arena_alloc(&in->context->scratch, sizeof *own);
    if (own)
        fill_project(in, node, own);
    return own;
}

static void index_list(setting_reader in, const char *key, const char *id_key, id_index *index,
                       const void *(*read)(setting_reader *, const value *), bool *ok)
{
    const value *list = value_get(in.place.node, span_of(key));
    if (!value_is_absent_or_null(list) && list->kind != VALUE_LIST)
        refuse(&in, key, list, "a list");
    size_t count = value_is(list, VALUE_LIST) ? value_length(list) : 0;
    trail to_list = {.key = span_of(key)};
    for (trail to_item = {.parent = &to_list}; *ok && to_item.index < count; to_item.index++) {
        in.place = (audit_place){value_item(list, to_item.index), &to_item};
        const value *id = value_get(in.place.node, span_of(id_key));
        if (!value_is_id(id) || id_index_get(index, id)) {
            refuse(&in, id_key, id, "text or a number that no other entry has");
            continue;
        }
        const void *entry = read(&in, in.place.node);
        const void **slot = entry ? id_index_slot(index, id) : NULL;
        *ok = slot && !in.is_out_of_memory;
        if (slot)
            *slot = entry;
    }
}

bool plan_setting_read(plan_setting *setting, const value *root, audit *context)
{
    const value *source = value_get(root, SPAN("source"));
    *setting = (plan_setting){
        .is_p6 = value_is_text(source, "p6"),
        .is_ms_project = value_is_text(source, "ms_project"),
        .calendars.work = &context->work,
        .projects.work = &context->work,
    };
    if (!hash_map_init(&setting->calendars.by_text, &context->scratch, 0) ||
        !hash_map_init(&setting->projects.by_text, &context->scratch, 0))
        return false;
    setting_reader in = {context, setting, {root, NULL}, false};
    bool ok = true;
    index_list(in, "calendars", "id", &setting->calendars, read_calendar, &ok);
    index_list(in, "projects", "project", &setting->projects, read_project, &ok);
    fill_project(&in, root, &setting->whole);
    return ok;
}

const plan_project *plan_project_of(const plan_setting *setting, const value *node)
{
    const plan_project *own = id_index_get(&setting->projects, value_get(node, SPAN("project")));
    return own ? own : &setting->whole;
}

const plan_calendar *plan_calendar_of(const plan_setting *setting, const value *node)
{
    return calendar_named(setting, node, plan_project_of(setting, node)->calendar);
}
