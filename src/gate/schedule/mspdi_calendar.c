#include "gate/schedule/mspdi_calendar.h"

#include "gate/schedule/mspdi_recurrence.h"

/* The sorts of exception. Where several fall on one day, the one that comes first here counts. */
typedef enum { RANK_SINGLE, RANK_RECURRING, RANK_WORK_WEEK, RANK_COUNT } exception_rank;

typedef struct exception {
    struct exception *next;
    recurrence when;
    working_day hours;
} exception;

typedef struct {
    schedule_calendar *own;
    span base;
    bool is_in_file, is_worked_out;
    bool has_day[DAYS_PER_WEEK];
    working_day week[DAYS_PER_WEEK];
    exception *exceptions[RANK_COUNT];
} calendar_source;

static const shift usual_shifts[] = {{8 * 60, 12 * 60}, {13 * 60, 17 * 60}};
static const working_day usual_day = {usual_shifts, COUNT_OF(usual_shifts)};

static bool read_hours(mspdi_calendars *all, const xml_element *owner, working_day *hours)
{
    *hours = (working_day){0};
    if (!field_flag(owner, "DayWorking"))
        return true;
    shift_list shifts = {.errata = all->out->model->errata};
    for (const xml_element *time = xml_child(xml_child(owner, "WorkingTimes"), "WorkingTime"); time;
         time = xml_next_namesake(time))
        if (time->first_child && !shift_list_add(&shifts, xml_child_text(time, "FromTime"),
                                                 xml_child_text(time, "ToTime")))
            return fault_at(all->error, (position){time->line, 1},
                            "a <WorkingTime> runs forward within one day, as from 08:00:00 to "
                            "12:00:00, and a day has at most the limit of %d",
                            LIMIT_CALENDAR_SHIFTS);
    *hours = usual_day;
    return !shifts.count || shift_list_finish(&shifts, all->out->model->pool, hours) ||
           fault_out_of_memory(all->error);
}

static bool add_exception(mspdi_calendars *all, exception **list, recurrence when,
                          const xml_element *day)
{
    exception *added = arena_alloc(all->out->model->pool, sizeof *added);
    if (!added)
        return fault_out_of_memory(all->error);
    *added = (exception){.next = *list, .when = when};
    *list = added;
    return read_hours(all, day, &added->hours);
}

static bool read_exception(mspdi_calendars *all, calendar_source *source, const xml_element *record)
{
    recurrence when;
    return recurrence_read(record, &when, all->error) &&
           add_exception(
               all,
               &source->exceptions[recurrence_is_unbroken(&when) ? RANK_SINGLE : RANK_RECURRING],
               when, record);
}

/* Reads <DayType>, in which 1 is Sunday, and 0 is how Project 2003 wrote an exception. */
static bool read_day_type(mspdi_calendars *all, const xml_element *day, int64_t *type)
{
    return field_require(day, "DayType", all->error) &&
           field_integer(xml_child(day, "DayType"), 0, DAYS_PER_WEEK, type, all->error);
}

static bool read_weekday(mspdi_calendars *all, calendar_source *source, const xml_element *day)
{
    int64_t type = 0;
    if (!read_day_type(all, day, &type))
        return false;
    if (type == 0)
        return read_exception(all, source, day);
    size_t weekday = (size_t)(type + 5) % DAYS_PER_WEEK;
    source->has_day[weekday] = xml_child(day, "DayWorking") != NULL;
    return read_hours(all, day, &source->week[weekday]);
}

/* Reads a work week, which replaces the usual week for a while. It amounts to a weekly exception
 * for each of its days. */
static bool read_work_week(mspdi_calendars *all, calendar_source *source, const xml_element *week)
{
    recurrence when;
    if (!recurrence_read(week, &when, all->error))
        return false;
    const xml_element *days = xml_child(week, "WeekDays");
    for (const xml_element *day = xml_child(days ? days : week, "WeekDay"); day;
         day = xml_next_namesake(day)) {
        int64_t type = 0;
        if (!read_day_type(all, day, &type))
            return false;
        when.type = RECUR_WEEKLY;
        when.weekdays = 1 << type >> 1;
        if (!add_exception(all, &source->exceptions[RANK_WORK_WEEK], when, day))
            return false;
    }
    return true;
}

static bool read_each(mspdi_calendars *all, calendar_source *source, const xml_element *list,
                      bool (*read)(mspdi_calendars *, calendar_source *, const xml_element *))
{
    for (const xml_element *item = list ? list->first_child : NULL; item; item = item->next)
        if (!read(all, source, item))
            return false;
    return true;
}

static calendar_source *find_or_add(mspdi_calendars *all, span uid, uint32_t line)
{
    const void **slot = hash_map_slot(&all->by_uid, uid);
    if (slot && *slot)
        return (calendar_source *)*slot;
    calendar_source *added = slot ? arena_zeroed(all->out->model->pool, 1, sizeof *added) : NULL;
    if (added)
        added->own = schedule_add_calendar(all->out->model, line);
    if (!added || !added->own) {
        fault_out_of_memory(all->error);
        return NULL;
    }
    added->own->id = uid;
    *slot = added;
    return added;
}

bool mspdi_calendar_read(mspdi_calendars *all, const xml_element *record)
{
    arena *pool = all->out->model->pool;
    span uid;
    if (!field_require(record, "UID", all->error) ||
        !field_text(xml_child(record, "UID"), pool, &uid, all->error))
        return false;
    calendar_source *source = find_or_add(all, uid, record->line);
    if (!source)
        return false;
    if (source->is_in_file)
        return field_refuse(xml_child(record, "UID"), "is also that of an earlier calendar",
                            all->error);
    source->is_in_file = true;
    return field_text(xml_child(record, "Name"), pool, &source->own->name, all->error) &&
           field_text(xml_child(record, "BaseCalendarUID"), pool, &source->base, all->error) &&
           read_each(all, source, xml_child(record, "WeekDays"), read_weekday) &&
           read_each(all, source, xml_child(record, "Exceptions"), read_exception) &&
           read_each(all, source, xml_child(record, "WorkWeeks"), read_work_week);
}

static bool gather_exceptions(mspdi_calendars *all, const calendar_source *source, buffer *gathered)
{
    for (size_t rank = 0; rank < RANK_COUNT; rank++) {
        for (const exception *each = source->exceptions[rank]; each; each = each->next) {
            size_t cost = recurrence_cost(&each->when);
            if (!export_count_days(all->out, cost ? cost : 1, source->own->line, all->error))
                return false;
            recurrence_gather(&each->when, all->week_start, each->hours, gathered);
        }
    }
    return true;
}

static const calendar_source *base_of(const mspdi_calendars *all, const calendar_source *source)
{
    const calendar_source *base = hash_map_get(&all->by_uid, source->base);
    return base && base != source && base->is_in_file ? base : NULL;
}

/* Works out a calendar's hours from the chain of its bases. A day that none of them speaks of is as
 * in Project's own Standard calendar. */
static bool inherit(mspdi_calendars *all, const calendar_source *source, buffer *gathered)
{
    schedule_calendar *own = source->own;
    bool has_day[DAYS_PER_WEEK] = {0};
    for (size_t weekday = 0; weekday < 5; weekday++)
        own->hours.week[weekday] = usual_day;
    for (size_t bases = 0; source; source = base_of(all, source), bases++) {
        if (bases > LIMIT_CALENDAR_BASES)
            return fault_at(all->error, (position){own->line, 1},
                            "this calendar's bases form a loop, or exceed the limit of %d",
                            LIMIT_CALENDAR_BASES);
        for (size_t weekday = 0; weekday < DAYS_PER_WEEK; weekday++) {
            if (source->has_day[weekday] && !has_day[weekday])
                own->hours.week[weekday] = source->week[weekday];
            has_day[weekday] |= source->has_day[weekday];
        }
        if (!gather_exceptions(all, source, gathered))
            return false;
    }
    return calendar_finish(&own->hours, gathered, all->out->model->pool) ||
           fault_out_of_memory(all->error);
}

schedule_calendar *mspdi_calendar_use(mspdi_calendars *all, span uid, uint32_t line)
{
    calendar_source *source = find_or_add(all, uid, line);
    if (!source || source->is_worked_out || !source->is_in_file)
        return source ? source->own : NULL;
    buffer gathered = {0};
    schedule_calendar *own = source->own;
    source->is_worked_out = own->is_readable = inherit(all, source, &gathered);
    buffer_free(&gathered);
    if (calendar_day_seconds(&own->hours))
        own->day_seconds = calendar_day_seconds(&own->hours);
    return own->is_readable ? own : NULL;
}

static bool says_nothing(const calendar_source *source)
{
    bool says = false;
    for (size_t weekday = 0; weekday < DAYS_PER_WEEK; weekday++)
        says |= source->has_day[weekday];
    for (size_t rank = 0; rank < RANK_COUNT; rank++)
        says |= source->exceptions[rank] != NULL;
    return !says;
}

schedule_calendar *mspdi_calendar_of_resource(mspdi_calendars *all, span uid)
{
    const calendar_source *source = hash_map_get(&all->by_uid, uid);
    bool is_copy = source && says_nothing(source) && base_of(all, source);
    return mspdi_calendar_use(all, is_copy ? source->base : uid, 1);
}
