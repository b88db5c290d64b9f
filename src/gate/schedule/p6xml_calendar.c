/* The calendars of P6's XML. */
#include "gate/schedule/p6xml_reading.h"

#include "gate/schedule/time_of_day.h"

#include <stdio.h>

typedef struct {
    schedule_calendar *own;
    span base_key, exceptions; /* the latter holds what calendar_gather() adds */
    bool is_in_file, has_week;
} calendar_source;

static calendar_source *find_or_add(p6xml_reader *in, span key, uint32_t line)
{
    const void **slot = hash_map_slot(&in->calendars, key);
    if (slot && *slot)
        return (calendar_source *)*slot;
    calendar_source *added = slot ? arena_zeroed(in->pool, 1, sizeof *added) : NULL;
    const char *id = added ? arena_string(in->pool, key) : NULL;
    if (id)
        added->own = schedule_add_calendar(in->out.model, line);
    if (!id || !added->own) {
        p6xml_out_of_memory(in);
        return NULL;
    }
    added->own->id = (span){id, key.length};
    *slot = added;
    return added;
}

schedule_calendar *p6xml_calendar_use(p6xml_reader *in, span key, uint32_t line)
{
    const calendar_source *source = find_or_add(in, key, line);
    return source ? source->own : NULL;
}

/* P6 gives the last minute that is worked, so a shift until noon ends at 11:59. Other programs
 * write 12:00, and no real shift ends a minute after a multiple of five. */
static bool add_shift(shift_list *shifts, const xml_element *time)
{
    time_of_day last = time_of_day_parse(xml_child_text(time, "Finish"));
    int32_t minutes = last.seconds / 60;
    minutes += minutes % 5 != 0;
    char end[sizeof "-2147483648:00"];
    snprintf(end, sizeof end, "%d:%02d", minutes / 60, minutes % 60);
    return last.form != TIME_MALFORMED &&
           shift_list_add(shifts, xml_child_text(time, "Start"), span_of(end));
}

static bool read_hours(p6xml_reader *in, const xml_element *day, working_day *hours)
{
    shift_list shifts = {0};
    for (const xml_element *time = xml_child(day, "WorkTime"); time; time = xml_next_namesake(time))
        if (time->first_child && !add_shift(&shifts, time))
            return fault_at(in->error, (position){time->line, 1},
                            "a <WorkTime> runs forward within one day, as from 08:00:00 to "
                            "11:59:00, and a day has at most the limit of %d",
                            LIMIT_CALENDAR_SHIFTS);
    return shift_list_finish(&shifts, in->pool, hours) || p6xml_out_of_memory(in);
}

static bool read_week(p6xml_reader *in, const xml_element *week, calendar_source *source)
{
    for (const xml_element *day = week ? week->first_child : NULL; day; day = day->next) {
        if (!field_require(day, "DayOfWeek", in->error))
            return false;
        size_t weekday = weekday_of_name(xml_child_text(day, "DayOfWeek"));
        if (weekday == DAYS_PER_WEEK)
            return field_refuse(xml_child(day, "DayOfWeek"), "is no day of the week", in->error);
        if (!read_hours(in, day, &source->own->hours.week[weekday]))
            return false;
        source->has_week = true;
    }
    return true;
}

static bool gather_exceptions(p6xml_reader *in, const xml_element *list, buffer *gathered)
{
    for (const xml_element *day = list ? list->first_child : NULL; day; day = day->next) {
        schedule_date date = {0};
        working_day hours;
        if (!field_require(day, "Date", in->error) || !p6xml_date(in, day, "Date", &date) ||
            !read_hours(in, day, &hours))
            return false;
        if (date_is_given(date))
            calendar_gather(gathered, date_seconds(date) / SECONDS_PER_DAY, hours);
    }
    return true;
}

static bool read_exceptions(p6xml_reader *in, const xml_element *list, calendar_source *source)
{
    buffer gathered = {0};
    bool ok = gather_exceptions(in, list, &gathered);
    source->exceptions = (span){arena_string(in->pool, buffer_span(&gathered)), gathered.length};
    ok = ok && ((source->exceptions.bytes && !gathered.failed) || p6xml_out_of_memory(in));
    buffer_free(&gathered);
    return ok;
}

bool p6xml_calendar_read(p6xml_reader *in, const xml_element *record)
{
    calendar_source *source =
        field_require(record, "ObjectId", in->error)
            ? find_or_add(in, xml_child_text(record, "ObjectId"), record->line)
            : NULL;
    if (!source)
        return false;
    if (source->is_in_file)
        return field_refuse(xml_child(record, "ObjectId"), "is also that of an earlier calendar",
                            in->error);
    source->is_in_file = true;
    source->own->line = record->line;
    source->own->day_seconds = 0;
    return p6xml_text(in, record, "Name", &source->own->name) &&
           p6xml_text(in, record, "BaseCalendarObjectId", &source->base_key) &&
           p6xml_hours(in, record, "HoursPerDay", &source->own->day_seconds) &&
           read_week(in, xml_child(record, "StandardWorkWeek"), source) &&
           read_exceptions(in, xml_child(record, "HolidayOrExceptions"), source);
}

/* A calendar has the holidays of its base too, and the base's week if it has none. */
static bool settle_calendar(p6xml_reader *in, const calendar_source *source, buffer *gathered)
{
    schedule_calendar *own = source->own;
    const calendar_source *base =
        source->base_key.length ? hash_map_get(&in->calendars, source->base_key) : NULL;
    buffer_add(gathered, source->exceptions);
    if (base)
        buffer_add(gathered, base->exceptions);
    if (base && !source->has_week)
        own->hours = base->own->hours;
    own->is_readable = source->has_week || (base && base->has_week);
    own->is_blank = !own->is_readable;
    if (!export_count_days(&in->out, gathered->length / sizeof(calendar_exception), own->line,
                           in->error))
        return false;
    if (!calendar_finish(&own->hours, gathered, in->pool))
        return p6xml_out_of_memory(in);
    export_settle_day(own);
    return true;
}

bool p6xml_calendars_settle(p6xml_reader *in)
{
    buffer gathered = {0};
    bool ok = true;
    for (const schedule_calendar *each = in->out.model->first_calendar; ok && each;
         each = each->next) {
        const calendar_source *source = hash_map_get(&in->calendars, each->id);
        buffer_clear(&gathered);
        ok = !source->is_in_file || settle_calendar(in, source, &gathered);
    }
    buffer_free(&gathered);
    return ok;
}
