#include "gate/schedule/from_tree_setting.h"

#include "base/pieces.h"
#include "gate/schedule/tree_fields.h"
#include "gate/schedule/words.h"

typedef struct {
    schedule *model;
    tree_setting *setting;
    const char *list; /* with `index`, the entry that is being read; NULL for the root */
    size_t index;
    bool is_out_of_memory;
} setting_reader;

static void add_flaw(setting_reader *in, schedule_flaw flaw)
{
    flaw.list = in->list;
    flaw.index = in->index;
    in->is_out_of_memory |= !schedule_add_flaw(in->model, flaw);
}

static bool refuse(setting_reader *in, const char *name, const value *found, const char *expected)
{
    add_flaw(in, flaw_of(name, found, expected));
    return false;
}

/* Treats null as an absent value. */
static const value *unless_null(setting_reader *in, const value *written)
{
    if (!value_is(written, VALUE_NULL))
        return written;
    errata_note(in->model->errata, ERRATUM_SCHEDULE_NULLS);
    return NULL;
}

static const value *optional(setting_reader *in, const value *node, const char *key)
{
    return unless_null(in, value_get(node, span_of(key)));
}

static bool read_hours(setting_reader *in, const value *list, working_day *day)
{
    static const char example[] = "a list of shifts, as in [\"08:00-12:00\", \"13:00-17:00\"]";
    shift_list shifts = {.errata = in->model->errata};
    if (list && list->kind != VALUE_LIST)
        return refuse(in, "a day's hours", list, example);
    for (size_t i = 0; list && i < value_length(list); i++) {
        const value *item = value_item(list, i);
        span to = item->kind == VALUE_TEXT ? value_span(item) : SPAN("");
        span from = span_take_until(&to, '-');
        if (!shift_list_add(&shifts, span_trimmed(from), span_trimmed(to)))
            return refuse(in, "an entry of a day's hours", item, "a shift, as in 08:00-12:00");
    }
    in->is_out_of_memory |= !shift_list_finish(&shifts, in->model->pool, day);
    return !in->is_out_of_memory;
}

static bool read_week(setting_reader *in, const value *week, calendar *hours)
{
    if (week->kind != VALUE_OBJECT)
        return refuse(in, "week", week, "an object with the keys monday to sunday");
    for (size_t i = 0; i < value_length(week); i++) {
        const value *key = value_key_at(week, i);
        size_t day = weekday_of_name(value_span(key));
        if (day == DAYS_PER_WEEK)
            return refuse(in, "a key of week", key, "one of monday to sunday");
        if (!read_hours(in, unless_null(in, value_member_at(week, i)), &hours->week[day]))
            return false;
    }
    return true;
}

/* Reads an exception, which is an object with a date and hours, or a bare date for a day off. */
static bool read_exception(setting_reader *in, const value *entry, buffer *gathered)
{
    const value *date = entry->kind == VALUE_OBJECT ? value_get(entry, SPAN("date")) : entry;
    moment when = value_is(date, VALUE_TEXT) ? moment_parse(value_span(date)) : (moment){0};
    working_day hours;
    if (!when.is_valid || when.has_zone)
        return refuse(in, "the date of an exception", date, "an ISO 8601 date, as in 2026-12-25");
    if (!read_hours(in, optional(in, entry, "hours"), &hours))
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
    in->is_out_of_memory |= !calendar_finish(hours, &gathered, in->model->pool);
    buffer_free(&gathered);
    return ok && !in->is_out_of_memory;
}

static void read_day_length(setting_reader *in, const value *written, schedule_calendar *own)
{
    int64_t stated = tree_seconds(written, SECONDS_PER_HOUR);
    int64_t usual = calendar_day_seconds(&own->hours);
    own->day_seconds = usual ? usual : SECONDS_PER_DAY;
    if (stated != SCHEDULE_BLANK)
        own->day_seconds = stated;
    if (written && stated <= 0)
        add_flaw(in, flaw_of_day_length(written));
}

static void *read_calendar(setting_reader *in, const value *node)
{
    schedule_calendar *own = schedule_add_calendar(in->model, 0);
    if (!own)
        return NULL;
    own->id = tree_text(value_get(node, SPAN("id")));
    own->name = tree_text(value_get(node, SPAN("name")));
    const value *week = optional(in, node, "week");
    own->is_readable = week && read_week(in, week, &own->hours) &&
                       read_exceptions(in, optional(in, node, "exceptions"), &own->hours);
    read_day_length(in, optional(in, node, "hours_per_day"), own);
    return own;
}

static schedule_calendar *read_holidays(setting_reader *in, const value *list)
{
    schedule_calendar *own = schedule_add_calendar(in->model, 0);
    if (!own)
        return NULL;
    own->hours = calendar_of_weekdays;
    own->is_readable = read_exceptions(in, list, &own->hours);
    own->day_seconds = SECONDS_PER_DAY;
    return own;
}

schedule_calendar *tree_calendar_read(schedule *model, const value *node)
{
    setting_reader in = {.model = model};
    schedule_calendar *own =
        node->kind == VALUE_LIST ? read_holidays(&in, node) : read_calendar(&in, node);
    return in.is_out_of_memory ? NULL : own;
}

static void *read_project(setting_reader *in, const value *node)
{
    schedule_project *own = schedule_add_project(in->model, 0);
    if (!own)
        return NULL;
    const value *basis = optional(in, node, "lag_calendar");
    int lags = word_index(basis, lag_basis_words, NO_WORD);
    own->lags = lags == NO_WORD ? LAG_ON_PREDECESSOR : (lag_basis)lags;
    own->calendar = tree_setting_calendar(in->setting, value_get(node, SPAN("calendar")), NULL);
    own->data_date = tree_date(value_get(node, SPAN("data_date")));
    if (basis && lags == NO_WORD)
        refuse(in, "lag_calendar", basis, "predecessor, successor, project or clock");
    if (date_form_of(own->data_date) == DATE_MALFORMED)
        add_flaw(in, flaw_of_date("data_date", value_get(node, SPAN("data_date"))));
    return own;
}

/* Returns NULL when memory runs out. */
typedef void *(*entry_reader)(setting_reader *in, const value *node);

static void read_entry(setting_reader *in, const value *node, const char *id_key, id_index *index,
                       entry_reader read)
{
    const value *id = value_get(node, span_of(id_key));
    if (!value_is_id(id) || id_index_get(index, id)) {
        add_flaw(in, flaw_of_entry_id(id_key, id));
        return;
    }
    const void *entry = read(in, node);
    const void **slot = entry ? id_index_slot(index, id) : NULL;
    in->is_out_of_memory |= !slot;
    if (slot)
        *slot = entry;
}

static void read_list(setting_reader *in, const value *root, const char *key, const char *id_key,
                      id_index *index, entry_reader read)
{
    const value *list = value_get(root, span_of(key));
    if (!value_is_absent_or_null(list) && list->kind != VALUE_LIST)
        refuse(in, key, list, "a list");
    size_t count = value_is(list, VALUE_LIST) ? value_length(list) : 0;
    in->list = key;
    for (in->index = 0; in->index < count && !in->is_out_of_memory; in->index++)
        read_entry(in, value_item(list, in->index), id_key, index, read);
    in->list = NULL;
}

bool tree_setting_read(tree_setting *setting, schedule *model, const value *root, buffer *work)
{
    *setting = (tree_setting){
        .calendars.work = work,
        .projects.work = work,
        .unknown_calendar = schedule_add_calendar(model, 0),
    };
    if (!setting->unknown_calendar || !hash_map_init(&setting->calendars.by_text, model->pool, 0) ||
        !hash_map_init(&setting->projects.by_text, model->pool, 0))
        return false;
    setting->unknown_calendar->day_seconds = SECONDS_PER_DAY;
    setting_reader in = {.model = model, .setting = setting};
    read_list(&in, root, "calendars", "id", &setting->calendars, read_calendar);
    model->lists_calendars = setting->calendars.by_text.count > 0;
    read_list(&in, root, "projects", "project", &setting->projects, read_project);
    setting->whole = read_project(&in, root);
    return setting->whole && !in.is_out_of_memory;
}

schedule_project *tree_setting_project(const tree_setting *setting, const value *name)
{
    const void *listed = id_index_get(&setting->projects, name);
    return listed ? (schedule_project *)listed : setting->whole;
}

bool tree_setting_lacks_project(const tree_setting *setting, const value *name)
{
    return setting->projects.by_text.count && !value_is_empty(name) &&
           !id_index_get(&setting->projects, name);
}

schedule_calendar *tree_setting_calendar(const tree_setting *setting, const value *id,
                                         schedule_calendar *otherwise)
{
    if (value_is_absent_or_null(id))
        return otherwise;
    const void *listed = id_index_get(&setting->calendars, id);
    return listed ? (schedule_calendar *)listed : setting->unknown_calendar;
}
