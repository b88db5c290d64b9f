/* The table CALENDAR of an XER file. A calendar's hours are read only if something is on it. */
#include "gate/schedule/xer_reading.h"

#include "base/text.h"
#include "gate/schedule/xer_calendar.h"

typedef struct calendar_source {
    struct calendar_source *next;
    schedule_calendar *own;
    span data, base;
    bool has_hours; /* they have been read */
} calendar_source;

enum { CALENDAR_KEY, CALENDAR_NAME, CALENDAR_DAY, CALENDAR_BASE, CALENDAR_DATA };
static const xer_table_spec calendar_table = {
    "CALENDAR", 1, {"clndr_id", "clndr_name", "day_hr_cnt", "base_clndr_id", "clndr_data"}};

static calendar_source *add_calendar(xer_reader *in, uint32_t line)
{
    calendar_source *source = arena_alloc(in->records.pool, sizeof *source);
    schedule_calendar *own = source ? schedule_add_calendar(in->out.model, line) : NULL;
    if (!own)
        return NULL;
    *source = (calendar_source){in->sources, own, SPAN(""), .base = SPAN("")};
    in->sources = source;
    return source;
}

static bool read_calendar(void *reader, const xer_row *row)
{
    xer_reader *in = reader;
    calendar_source *source = add_calendar(in, row->line);
    if (!xer_add_to_index(in, &in->calendars, row, source))
        return false;
    source->data = row->fields[CALENDAR_DATA];
    source->base = row->fields[CALENDAR_BASE];
    return xer_text(row, CALENDAR_KEY, &source->own->id) &&
           xer_text(row, CALENDAR_NAME, &source->own->name) &&
           xer_hours(row, CALENDAR_DAY, &source->own->day_seconds);
}

bool xer_read_calendars(xer_reader *in)
{
    return xer_each_row(&in->records, &calendar_table, read_calendar, in);
}

bool xer_find_calendar(xer_reader *in, const xer_row *row, size_t column, schedule_calendar **found)
{
    const void **slot = hash_map_slot(&in->calendars, row->fields[column]);
    bool is_new = slot && !*slot;
    if (is_new)
        *slot = add_calendar(in, row->line);
    if (!slot || !*slot)
        return xer_out_of_memory(in);
    *found = ((const calendar_source *)*slot)->own;
    (*found)->is_used = true;
    return !is_new || xer_text(row, column, &(*found)->id);
}

/* A calendar has the holidays of its base too, and the base's week if it has none. */
static xer_hours_result read_hours(xer_reader *in, const calendar_source *source,
                                   buffer *exceptions)
{
    calendar *own = &source->own->hours;
    xer_hours_result result = xer_read_working_hours(source->data, in->out.model, own, exceptions);
    const calendar_source *base = hash_map_get(&in->calendars, source->base);
    if (result < XER_HOURS_NO_WEEK || !base || !source->base.length)
        return result;
    calendar inherited = {0};
    xer_hours_result of_base =
        xer_read_working_hours(base->data, in->out.model, &inherited, exceptions);
    if (result == XER_HOURS_READ && of_base >= XER_HOURS_NO_WEEK)
        return result;
    *own = inherited;
    return of_base;
}

static bool finish_calendar(xer_reader *in, calendar_source *source, buffer *exceptions)
{
    schedule_calendar *own = source->own;
    xer_hours_result result = read_hours(in, source, exceptions);
    source->has_hours = true;
    own->is_blank = result == XER_HOURS_NO_WEEK && source->data.length;
    if (!export_count_days(&in->out, exceptions->length / sizeof(calendar_exception), own->line,
                           in->records.error))
        return false;
    if (result == XER_HOURS_OUT_OF_MEMORY ||
        !calendar_finish(&own->hours, exceptions, in->records.pool))
        return xer_out_of_memory(in);
    own->is_readable = result == XER_HOURS_READ;
    export_settle_day(own);
    return result != XER_HOURS_MALFORMED || !in->result ||
           reading_add_note(in->result, in->records.pool, NOTE_CALENDAR_UNREADABLE, 0,
                            "the hours of calendar %s, on line %u, cannot be read, so its links "
                            "are measured on the clock",
                            text_quote(own->name).text, own->line) ||
           xer_out_of_memory(in);
}

bool xer_finish_calendars(xer_reader *in)
{
    buffer exceptions = {0};
    bool ok = true;
    for (calendar_source *source = in->sources; ok && source; source = source->next) {
        buffer_clear(&exceptions);
        ok = !source->own->is_used || finish_calendar(in, source, &exceptions);
        source->own->is_used = false;
    }
    buffer_free(&exceptions);
    return ok;
}

const schedule_calendar *xer_use_calendar(xer_reader *in, span key, uint32_t line)
{
    const void **slot = hash_map_slot(&in->calendars, key);
    if (slot && !*slot)
        *slot = add_calendar(in, line);
    calendar_source *source = slot ? (calendar_source *)*slot : NULL;
    buffer exceptions = {0};
    bool ok = source ? source->has_hours || finish_calendar(in, source, &exceptions)
                     : xer_out_of_memory(in);
    buffer_free(&exceptions);
    return ok && source ? source->own : NULL;
}
