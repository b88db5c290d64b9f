/* The records of an XER file: tab-separated tables, whose columns are found by name. */
#pragma once

#include "formats/decode.h"
#include "gate/schedule/dates.h"
#include "model/errata.h"

enum { XER_MOST_COLUMNS = 32 };

/* The columns to read from one table. The first `required` must be there, and not blank. */
typedef struct {
    const char *name;
    size_t required;
    const char *columns[XER_MOST_COLUMNS];
} xer_table_spec;

/* One table's lines, from its %F on. A table may come in several parts. */
typedef struct xer_part {
    struct xer_part *next;
    span name, lines;
    uint32_t line; /* of its %T */
    bool has_columns;
} xer_part;

typedef struct {
    span header; /* the first line */
    xer_part *first_part;
    arena *pool;
    fault *error;
    errata_set *errata;
    decoder names;
    char decimal_mark;
    uint32_t first_decoded_line; /* 0 while all text was ASCII */
} xer_file;

typedef struct {
    xer_file *file;
    const xer_table_spec *table;
    uint32_t line;
    span fields[XER_MOST_COLUMNS]; /* in the spec's order; empty where the file has no column */
} xer_row;

/* Finds the tables, and refuses a file that lacks its first line, ERMHDR, or its last, %E. */
bool xer_find_tables(xer_file *file, span bytes);

/* Calls `visit` for each record of a table. That returns false, with the error set, to stop. */
bool xer_each_row(xer_file *file, const xer_table_spec *table,
                  bool (*visit)(void *context, const xer_row *row), void *context);

/* Each reads one field. Blank ones give an absent date, or SCHEDULE_BLANK. */
bool xer_text(const xer_row *row, size_t column, span *text);
bool xer_date(const xer_row *row, size_t column, schedule_date *date);
bool xer_hours(const xer_row *row, size_t column, int64_t *seconds);

/* Reads a start, and an end from the next column. */
bool xer_dates(const xer_row *row, size_t column, schedule_dates *dates);

/* These read fields that only label a task. One that cannot be read counts as blank, so xer_label()
 * fails only when memory runs out. The second gives the number times `unit`. */
bool xer_label(const xer_row *row, size_t column, span *text);
int64_t xer_amount_or_blank(const xer_row *row, size_t column, int64_t unit);

/* As export_parse_cost(). */
int64_t xer_cost(const xer_row *row, size_t column, int64_t unit);

/* A flag that is blank is neither yes nor no. */
static inline bool xer_is_yes(const xer_row *row, size_t column)
{
    return span_equals_ignoring_case(row->fields[column], SPAN("Y"));
}

static inline bool xer_is_no(const xer_row *row, size_t column)
{
    return span_equals_ignoring_case(row->fields[column], SPAN("N"));
}

/* P6's code for something, and its value in one of the model's enums. A list of these ends with
 * {0}. */
typedef struct {
    const char *code;
    int meaning;
} xer_code;

/* Returns the code that the field is, in any letter case, or NULL. */
const xer_code *xer_lookup(span field, const xer_code *codes);

/* Sets `meaning` from a field, and refuses an unknown code. A blank field leaves `meaning`
 * alone. */
bool xer_choice(const xer_row *row, size_t column, const xer_code *codes, int *meaning);

/* Says "TABLE.column 'value' `problem`", and returns false. */
bool xer_refuse(const xer_row *row, size_t column, const char *problem);
