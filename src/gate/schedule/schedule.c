#include "gate/schedule/schedule.h"

#include "base/date.h"
#include "base/pieces.h"

#define APPEND(first, last, added)                                                                 \
    (*((last) ? &(last)->next : &(first)) = (added), (last) = (added))

schedule_project *schedule_add_project(schedule_file *file, uint32_t line)
{
    schedule_project *added = arena_alloc(file->pool, sizeof *added);
    if (!added)
        return NULL;
    *added = (schedule_project){.line = line, .data_date = SCHEDULE_BLANK, .end = SCHEDULE_BLANK};
    return APPEND(file->first_project, file->last_project, added);
}

schedule_calendar *schedule_add_calendar(schedule_file *file, uint32_t line)
{
    schedule_calendar *added = arena_alloc(file->pool, sizeof *added);
    if (!added)
        return NULL;
    *added = (schedule_calendar){.name = SPAN(""), .line = line, .day_seconds = INT64_C(8) * 3600};
    return APPEND(file->first_calendar, file->last_calendar, added);
}

schedule_task *schedule_add_task(schedule_file *file, schedule_project *project, uint32_t line)
{
    static const schedule_dates undated = {SCHEDULE_BLANK, SCHEDULE_BLANK};
    schedule_task *added = arena_alloc(file->pool, sizeof *added);
    if (!added)
        return NULL;
    *added = (schedule_task){.project = project, .line = line};
    added->actual = added->forecast = added->planned = added->baseline = undated;
    added->duration = added->remaining = added->total_float = SCHEDULE_BLANK;
    project->task_count++;
    return APPEND(file->first_task, file->last_task, added);
}

schedule_link *schedule_add_link(schedule_file *file, schedule_task *successor, uint32_t line)
{
    schedule_link *added = arena_alloc(file->pool, sizeof *added);
    if (!added)
        return NULL;
    *added = (schedule_link){.line = line};
    successor->predecessors++;
    return APPEND(successor->first_link, successor->last_link, added);
}

bool schedule_count_days(schedule_file *file, size_t days, uint32_t line, fault *error)
{
    file->calendar_days += days;
    return file->calendar_days <= LIMIT_CALENDAR_DAYS ||
           fault_at(error, (position){line, 1},
                    "the calendars have more than the limit of %d days of exceptions",
                    LIMIT_CALENDAR_DAYS);
}

static bool parse_time(span text, int64_t *seconds)
{
    int64_t hour;
    int64_t minute;
    int64_t second = 0;
    if (!(span_take(&text, " ") || span_take(&text, "T")) || !span_take_number(&text, &hour) ||
        !span_take(&text, ":") || !span_take_number(&text, &minute) ||
        (span_take(&text, ":") && !span_take_number(&text, &second)))
        return false;
    if (span_take(&text, "."))
        span_take_while(&text, ascii_is_digit);
    *seconds = hour * 3600 + minute * 60 + second;
    return text.length == 0 && hour < 24 && minute < 60 && second < 60;
}

bool schedule_parse_date(span text, int64_t *date)
{
    *date = SCHEDULE_BLANK;
    if (text.length == 0)
        return true;
    civil_date day;
    int64_t seconds = 0;
    if (!span_take_number(&text, &day.year) || !span_take(&text, "-") ||
        !span_take_number(&text, &day.month) || !span_take(&text, "-") ||
        !span_take_number(&text, &day.day) || day.year < 1000 || day.year > 9999 ||
        !date_exists(day.year, day.month, day.day) || (text.length && !parse_time(text, &seconds)))
        return false;
    *date = civil_day_number(day) * SECONDS_PER_DAY + seconds;
    return true;
}

bool schedule_parse_amount(span text, char mark, int64_t unit, int64_t *amount)
{
    enum { MOST_DECIMALS = 9 };
    *amount = SCHEDULE_BLANK;
    if (text.length == 0)
        return true;
    bool is_negative = span_take(&text, "-");
    int64_t whole = 0;
    bool has_whole = span_first(text) != mark;
    if (has_whole && !span_take_number(&text, &whole))
        return false;
    text = span_after(text, span_first(text) == mark);
    span decimals = span_take_while(&text, ascii_is_digit);
    int64_t fraction = 0;
    int64_t scale = 1;
    for (size_t i = 0; i < decimals.length && i < MOST_DECIMALS; i++, scale *= 10)
        fraction = fraction * 10 + (decimals.bytes[i] - '0');
    int64_t size = whole * unit + (fraction * unit + scale / 2) / scale;
    *amount = is_negative ? -size : size;
    return text.length == 0 && (has_whole || decimals.length);
}
