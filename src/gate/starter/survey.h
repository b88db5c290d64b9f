/* What a sheet seems to hold, judged by its cells alone. */
#pragma once

#include "gate/sheet/mapping.h"
#include "gate/sheet/workbook.h"

/* What one column holds. */
typedef struct {
    const cell *heading; /* may be NULL */
    const cell *example; /* its first below the header; NULL if the column is empty */
    column_type type;
    size_t filled, numbers, dates, codes; /* counts of cells; a code is such as 007 or 8.6.1 */
} column_survey;

typedef struct {
    const sheet_row *header; /* NULL if there seems to be none */
    const sheet_row *body, *end;
    const sheet_row *total;  /* the last row, if it looks like one; it is then outside the body */
    const cell *total_label; /* may be NULL */
    column_survey *columns;
    size_t column_count, lines;
} sheet_survey;

/* Surveys a sheet that has at least one row. With `is_lenient`, one cell that is no figure makes
 * its column text. Returns false when memory runs out. */
bool survey_sheet(const sheet *in, bool is_lenient, arena *pool, sheet_survey *result);

/* Whether a row of the body is a line of the table, and not a section's heading or the header
 * again. */
bool survey_is_line(const sheet_survey *result, const sheet_row *row);
