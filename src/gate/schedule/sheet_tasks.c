#include "gate/schedule/sheet_tasks.h"

#include "gate/schedule/tree_fields.h"
#include "gate/schedule/tree_figures.h"
#include "gate/schedule/words.h"

/* Lengths count thousandths of a working day here. */
enum { DAY = 1000, WORKING_DAYS_PER_WEEK = 5 };

typedef struct {
    int64_t amount; /* SCHEDULE_BLANK if the cell cannot be read as days */
    bool is_bare;   /* it has no unit, and days were assumed */
} cell_length;

/* Takes a number, in thousandths. A comma before three digits may part thousands, so such a number
 * is not read. */
static int64_t take_thousandths(span *text)
{
    int64_t whole;
    if (!span_take_number(text, &whole))
        return SCHEDULE_BLANK;
    bool has_comma = span_take(text, ",");
    span fraction =
        has_comma || span_take(text, ".") ? span_take_while(text, ascii_is_digit) : SPAN("");
    for (size_t i = 0; i < 3; i++)
        whole = whole * 10 + (i < fraction.length ? fraction.bytes[i] - '0' : 0);
    return has_comma && fraction.length == 3 ? SCHEDULE_BLANK : whole;
}

/* Reads a cell such as "5 days" or "2w". Hours are not read, since a sheet does not say how many
 * make a day. MS Project marks an estimate with a question mark. */
static cell_length read_length(const value *cell)
{
    span text = span_trimmed(tree_text(cell));
    int64_t sign = span_take(&text, "-") ? -1 : 1;
    int64_t amount = take_thousandths(&text);
    span unit = span_trimmed(span_take_until(&text, '?'));
    if (amount == SCHEDULE_BLANK || amount == 0)
        return (cell_length){.amount = amount};
    if (!unit.length || span_is_among_ignoring_case(unit, "d dy dys day days"))
        return (cell_length){sign * amount, .is_bare = !unit.length};
    bool is_in_weeks = span_is_among_ignoring_case(unit, "w wk wks week weeks");
    return (cell_length){.amount =
                             is_in_weeks ? sign * amount * WORKING_DAYS_PER_WEEK : SCHEDULE_BLANK};
}

/* Whether the sheet's durations with no unit are working days. A heading may say "Duration (hours)"
 * or "(weeks)", but only the numbers arrive here. They count as days if at least half of them could
 * fill the time between their row's dates. */
static bool are_bare_lengths_days(const value *rows)
{
    size_t tried = 0;
    size_t fitting = 0;
    for (size_t i = 0; i < value_length(rows); i++) {
        const value *row = value_item(rows, i);
        cell_length duration = read_length(value_get(row, SPAN("duration_days")));
        schedule_date start = tree_date(value_get(row, SPAN("start")));
        schedule_date end = tree_date(value_get(row, SPAN("end")));
        if (!duration.is_bare || !date_is_valid(start) || !date_is_valid(end))
            continue;
        int64_t days = date_seconds(end) / SECONDS_PER_DAY - date_seconds(start) / SECONDS_PER_DAY;
        int64_t room = (days + 1) * DAY;
        tried++;
        fitting += duration.amount <= room && room <= 2 * (duration.amount + DAY);
    }
    return 2 * fitting >= tried;
}

static void put_length(tree_builder *out, const value *row, span key, bool takes_bare)
{
    cell_length length = read_length(value_get(row, key));
    if (takes_bare || !length.is_bare)
        tree_put_ratio(out, key, length.amount, DAY);
}

static bool has_word(const value *cell, const char *words)
{
    for (span text = tree_text(cell); text.length; span_take_while(&text, ascii_is_no_letter))
        if (span_is_among_ignoring_case(span_take_while(&text, ascii_is_letter), words))
            return true;
    return false;
}

/* The row's task_kind, or NO_WORD if it does not show one. A row with only one date and no duration
 * is how P6 shows a milestone. */
static int kind_of(const value *row)
{
    const value *type = value_get(row, SPAN("type"));
    int64_t duration = read_length(value_get(row, SPAN("duration_days"))).amount;
    bool has_one_date = !value_get(row, SPAN("start")) != !value_get(row, SPAN("end"));
    if (has_word(type, "summary"))
        return KIND_SUMMARY;
    if (has_word(type, "effort loe"))
        return KIND_LEVEL_OF_EFFORT;
    if (has_word(type, "milestone") || duration == 0 ||
        (duration == SCHEDULE_BLANK && has_one_date && !type))
        return KIND_MILESTONE;
    return has_word(type, "task dependent") ? KIND_TASK : NO_WORD;
}

/* The row's task_status, or NO_WORD if it says nothing of progress. Only a whole cell can say that
 * work is complete, since "50% complete" and "not done" hold the word too. */
static int status_of(const value *row)
{
    const value *status = value_get(row, SPAN("status"));
    if (value_get(row, SPAN("actual_end")) ||
        span_is_among_ignoring_case(tree_text(status), "complete completed done finished"))
        return TASK_COMPLETE;
    if (value_get(row, SPAN("actual_start")))
        return TASK_IN_PROGRESS;
    if (has_word(status, "not"))
        return TASK_NOT_STARTED;
    return has_word(status, "progress started active") ? TASK_IN_PROGRESS : NO_WORD;
}

/* Gives the task `key` from the cell `other`, unless the row has a cell of its own for it. */
static void fill_in(tree_builder *out, const value *row, span key, span other)
{
    if (!value_get(row, key) && value_get(row, other))
        builder_put(out, key, *value_get(row, other));
}

static void put_kind(tree_builder *out, const value *row)
{
    int kind = kind_of(row);
    if (kind != NO_WORD)
        tree_put_text(out, SPAN("type"), span_of(task_kind_words[kind]));
    if (kind == KIND_MILESTONE) {
        fill_in(out, row, SPAN("start"), SPAN("end"));
        fill_in(out, row, SPAN("end"), SPAN("start"));
    }
}

/* A scheduling program shows an actual date as the start or the finish, once there is one. */
static void put_progress(tree_builder *out, const value *row)
{
    int status = status_of(row);
    if (status != NO_WORD)
        tree_put_text(out, SPAN("status"), span_of(task_status_words[status]));
    if (status == TASK_IN_PROGRESS || status == TASK_COMPLETE)
        fill_in(out, row, SPAN("actual_start"), SPAN("start"));
    if (status == TASK_COMPLETE)
        fill_in(out, row, SPAN("actual_end"), SPAN("end"));
}

static value task_of_row(tree_builder *out, const value *row, bool takes_bare)
{
    static const char *const settled[] = {
        "type", "status", "duration_days", "baseline_duration_days", "total_float_days", NULL,
    };
    if (row->kind != VALUE_OBJECT)
        return *row;
    out->offset = row->offset;
    size_t mark = builder_open(out);
    builder_put_members(out, row, settled);
    put_kind(out, row);
    put_progress(out, row);
    put_length(out, row, SPAN("duration_days"), takes_bare);
    put_length(out, row, SPAN("baseline_duration_days"), takes_bare);
    put_length(out, row, SPAN("total_float_days"), takes_bare);
    return builder_close_object(out, mark);
}

bool sheet_tasks_settle(const value *rows, arena *pool, value *tasks, fault *error)
{
    tree_builder out = {.pool = pool};
    bool takes_bare = are_bare_lengths_days(rows);
    size_t mark = builder_open(&out);
    for (size_t i = 0; i < value_length(rows); i++)
        builder_add(&out, task_of_row(&out, value_item(rows, i), takes_bare));
    out.offset = rows->offset;
    *tasks = builder_close_list(&out, mark);
    return builder_finish(&out, error);
}
