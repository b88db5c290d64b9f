/* Changes to calendars, and to which of them a task is on. */
#include "gate/compare/pairing.h"

#include "gate/schedule/tree_figures.h"

enum { MOST_DAYS_NAMED = 6 };

static bool are_same_hours(working_day a, working_day b)
{
    return a.count == b.count &&
           (!a.count || memcmp(a.shifts, b.shifts, a.count * sizeof(shift)) == 0);
}

/* What differs between two calendars. `from` and `to` each gather the members of an object, as keys
 * and values in turn. */
typedef struct {
    pairing *in;
    buffer from, to;
    size_t count;
} calendar_edit;

static void add_hours(buffer *out, working_day day)
{
    buffer_add_string(out, day.count ? "" : "off");
    for (size_t i = 0; i < day.count; i++) {
        buffer_add_string(out, i ? " " : "");
        shift_add_text(out, day.shifts[i]);
    }
}

/* Notes one difference. Returns whether the message has room to name it, and has then begun its
 * clause. */
static bool note_difference(calendar_edit *edit, value key, value from, value to)
{
    buffer_add(&edit->from, (span){(const char *)(value[]){key, from}, 2 * sizeof(value)});
    buffer_add(&edit->to, (span){(const char *)(value[]){key, to}, 2 * sizeof(value)});
    if (edit->count++ >= MOST_DAYS_NAMED)
        return false;
    buffer_printf(&edit->in->words, "%s%s went ", edit->count > 1 ? "; " : "",
                  pairing_show(&key).text);
    return true;
}

/* Notes a day whose hours differ. The caller has put the day's name in the builder's `spelling`. */
static void note_day(calendar_edit *edit, working_day from, working_day to)
{
    pairing *in = edit->in;
    value key = builder_spelt(&in->out, VALUE_TEXT);
    value before = hours_value(&in->out, from);
    if (!note_difference(edit, key, before, hours_value(&in->out, to)))
        return;
    buffer_add_string(&in->words, "from ");
    add_hours(&in->words, from);
    buffer_add_string(&in->words, " to ");
    add_hours(&in->words, to);
}

static void compare_exceptions(calendar_edit *edit, const calendar *old, const calendar *new)
{
    for (size_t i = 0, k = 0; i < old->exception_count || k < new->exception_count;) {
        int64_t old_day = i < old->exception_count ? old->exceptions[i].day : NEVER;
        int64_t new_day = k < new->exception_count ? new->exceptions[k].day : NEVER;
        int64_t day = sooner(old_day, new_day);
        i += old_day == day;
        k += new_day == day;
        if (are_same_hours(calendar_hours_on(old, day), calendar_hours_on(new, day)))
            continue;
        civil_add_date(&edit->in->out.spelling, day);
        note_day(edit, calendar_hours_on(old, day), calendar_hours_on(new, day));
    }
}

static void note_setting(calendar_edit *edit, const char *name, value from, value to)
{
    if (note_difference(edit, builder_text(&edit->in->out, span_of(name)), from, to))
        pairing_add_move(edit->in, &from, &to);
}

static void find_edit(calendar_edit *edit, const schedule_calendar *old,
                      const schedule_calendar *new)
{
    tree_builder *out = &edit->in->out;
    if (lengths_differ(old->day_seconds, new->day_seconds)) {
        value before = length_value(out, old->day_seconds, SECONDS_PER_HOUR);
        note_setting(edit, "hours_per_day", before,
                     length_value(out, new->day_seconds, SECONDS_PER_HOUR));
    }
    if (old->is_readable != new->is_readable)
        note_setting(edit, "readable", builder_flag(out, old->is_readable),
                     builder_flag(out, new->is_readable));
    if (!old->is_readable || !new->is_readable)
        return;
    for (size_t i = 0; i < DAYS_PER_WEEK; i++) {
        if (are_same_hours(old->hours.week[i], new->hours.week[i]))
            continue;
        buffer_add_string(&out->spelling, weekday_name(i));
        note_day(edit, old->hours.week[i], new->hours.week[i]);
    }
    compare_exceptions(edit, &old->hours, &new->hours);
}

static value object_of(pairing *in, buffer *members)
{
    size_t mark = builder_open(&in->out);
    buffer_add(&in->out.gathered, buffer_span(members));
    in->out.failed |= members->failed;
    buffer_free(members);
    return builder_close_object(&in->out, mark);
}

static void compare_calendar(pairing *in, const schedule_calendar *old,
                             const schedule_calendar *new)
{
    calendar_edit edit = {.in = in};
    buffer_printf(&in->words, "calendar %s: ", text_quote(calendar_label(new)).text);
    find_edit(&edit, old, new);
    if (edit.count > MOST_DAYS_NAMED)
        buffer_printf(&in->words, "; and %zu more", edit.count - MOST_DAYS_NAMED);
    change found = {CHANGE_CALENDAR_EDITED, .subject = calendar_label(new),
                    .from = object_of(in, &edit.from)};
    found.to = object_of(in, &edit.to);
    if (edit.count)
        pairing_record(in, found);
    buffer_clear(&in->words);
}

typedef enum { BY_ID_AND_NAME, BY_NAME, BY_ID, WAY_COUNT } pairing_way;

/* The key by which a calendar is paired. It is empty if the calendar lacks the name or the id that
 * `way` goes by. */
static span key_of(pairing *in, const schedule_calendar *own, pairing_way way)
{
    buffer_clear(&in->work);
    buffer_add(&in->work, way == BY_NAME ? SPAN("") : own->id);
    buffer_add_string(&in->work, way == BY_ID_AND_NAME ? "\n" : "");
    buffer_add(&in->work, way == BY_ID ? SPAN("") : own->name);
    return buffer_span(&in->work);
}

static const schedule_calendar *partner_of(const pairing *in, const schedule_calendar *own)
{
    return hash_map_get(&in->partners, hash_map_address_key(&own));
}

/* Adds a calendar unless the key is taken. Returns false when memory runs out. */
static bool put(hash_map *map, span key, const schedule_calendar *own)
{
    const void **slot = hash_map_slot(map, key);
    if (slot && !*slot)
        *slot = own;
    return slot != NULL;
}

static bool pair_by(pairing *in, pairing_way way)
{
    hash_map waiting;
    bool ok = hash_map_init(&waiting, &in->scratch, 0);
    for (const schedule_calendar *old = in->old.model->first_calendar; ok && old; old = old->next)
        if (!partner_of(in, old) && key_of(in, old, way).length)
            ok = put(&waiting, key_of(in, old, way), old);
    for (const schedule_calendar *new = in->new.model->first_calendar; ok && new; new = new->next) {
        const schedule_calendar *old = hash_map_get(&waiting, key_of(in, new, way));
        if (old && !partner_of(in, old) && !partner_of(in, new))
            ok = put(&in->partners, hash_map_address_key(&old), new) &&
                 put(&in->partners, hash_map_address_key(&new), old);
    }
    return ok;
}

/* Whether a calendar's hours were read. An export's are read only if a task, a project or a
 * resource that matters is on it. */
static bool is_read(const update *side, const schedule_calendar *own)
{
    return !side->is_export || own->is_used || own->is_readable;
}

/* Calendars are paired by id and name, then by name, then by id. A project that was imported into
 * another database has new ids, and a calendar that was renamed keeps its id, so neither alone will
 * do. */
void calendars_pair(pairing *in)
{
    bool ok = hash_map_init(&in->partners, in->out.pool, 0);
    for (pairing_way way = 0; ok && way < WAY_COUNT; way++)
        ok = pair_by(in, way);
    in->out.failed |= !ok;
    for (const schedule_calendar *new = in->new.model->first_calendar; ok && new; new = new->next) {
        const schedule_calendar *old = partner_of(in, new);
        if (old && is_read(&in->old, old) && is_read(&in->new, new))
            compare_calendar(in, old, new);
    }
}

static void record_assignment(pairing *in, task_pair pair, const char *field,
                              const schedule_calendar *old, const schedule_calendar *new)
{
    change found = {CHANGE_CALENDAR_ASSIGNED, pair.new, .field = field,
                    .from = builder_text(&in->out, calendar_label(old)),
                    .to = builder_text(&in->out, calendar_label(new))};
    buffer_printf(&in->words, "its %scalendar went from %s to %s", field ? "resource's " : "",
                  text_quote(calendar_label(old)).text, text_quote(calendar_label(new)).text);
    pairing_record(in, found);
}

/* The work of a task's resources, or NULL unless its dates follow resources that have work left. */
static const resource_work *driving_work(const schedule_task *task)
{
    const task_details *own = task->details;
    return own->record && own->record->scheduling && own->is_resource_dependent
               ? own->record->scheduling->work
               : NULL;
}

/* Records a resource's calendar that is new to the task. One that is gone counts as progress, since
 * its resource may be done. */
static void compare_resource_calendars(pairing *in, task_pair pair)
{
    const resource_work *old = driving_work(pair.old);
    if (!old)
        return;
    hash_map known;
    bool ok = hash_map_init(&known, &in->scratch, 0);
    for (const resource_work *each = old; ok && each; each = each->next) {
        const schedule_calendar *partner = partner_of(in, each->calendar);
        ok = !partner || put(&known, hash_map_address_key(&partner), partner);
    }
    in->out.failed |= !ok;
    const resource_work *new = ok ? driving_work(pair.new) : NULL;
    while (new && hash_map_get(&known, hash_map_address_key(&new->calendar)))
        new = new->next;
    if (new)
        record_assignment(in, pair, "resource", old->calendar, new->calendar);
}

void compare_calendar_assigned(pairing *in, task_pair pair)
{
    const schedule_calendar *old = pair.old->details->calendar;
    const schedule_calendar *new = pair.new->details->calendar;
    if (in->out.failed)
        return;
    if (old && new && calendar_label(old).length && calendar_label(new).length &&
        partner_of(in, new) != old)
        record_assignment(in, pair, NULL, old, new);
    compare_resource_calendars(in, pair);
}
