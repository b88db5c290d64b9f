/* The cells of a CSV file or a workbook, before anything gives them a meaning. Blank cells and
 * empty rows are not kept. */
#pragma once

#include "base/text.h"
#include "model/reading.h"

typedef enum {
    CELL_TEXT,
    CELL_NUMBER, /* in JSON's syntax */
    CELL_CODE,   /* a whole number that its format shows with leading zeros */
    CELL_DATE,   /* ISO 8601 */
    CELL_FLAG,   /* TRUE or FALSE */
    CELL_ERROR,  /* #REF! and the like */
    CELL_UNCALCULATED,
} cell_kind;

typedef struct {
    const char *bytes;
    uint32_t length;
    uint16_t column; /* from 0 */
    uint8_t kind;
} cell;

static inline span cell_text(const cell *in)
{
    return (span){in->bytes, in->length};
}

typedef struct {
    const cell *cells; /* from left to right, and at least one */
    const struct sheet *sheet;
    uint32_t count;
    uint32_t width;  /* in a CSV file, its fields, blank ones included */
    uint32_t number; /* as a spreadsheet program shows it */
    uint32_t line;
    uint32_t offset; /* cells are numbered through the whole file, and this is its first's */
} sheet_row;

typedef struct sheet {
    struct sheet *next;
    span name; /* empty for a CSV file */
    const sheet_row *rows;
    size_t count;
} sheet;

/* It gives positions to the values that are made from its cells. */
typedef struct workbook {
    place_map places;
    sheet *first_sheet;
    const sheet_row *rows; /* of all sheets */
    size_t row_count, text_bytes;
    bool ends_within_line; /* a CSV file whose last row has no line end */
} workbook;

/* About the bytes that it would take as a document. */
static inline size_t workbook_size(const workbook *book)
{
    return book->text_bytes + book->row_count * sizeof(sheet_row);
}

/* A cell and its row. Where the cell is blank, `in` is NULL. */
typedef struct {
    const sheet_row *row;
    const cell *in;
} cell_place;

cell_place row_cell(const sheet_row *row, size_t column);

static inline size_t cell_offset(cell_place place)
{
    return place.row->offset + (size_t)(place.in - place.row->cells);
}

/* "C", and "C12" or "Forecast!C12". */
shown column_name(size_t column);
shown cell_name(const sheet_row *row, size_t column);

/* Takes the letters of a column from the front of `text`. */
bool column_take(span *text, size_t *column);

/* Says "cell C12: " and the rest, and returns false. */
bool cell_refuse(cell_place place, fault *error, const char *format, ...) PRINTF_LIKE(3);

/* Set `pool`, and end with workbook_finish(). Running out of memory is reported only then. */
typedef struct {
    arena *pool;
    bool failed;
    workbook result;
    sheet *last_sheet;
    buffer cells, rows;
    uint32_t cell_count;
} workbook_builder;

void workbook_add_sheet(workbook_builder *out, span name);

/* Trims `text`, and leaves the cell out if nothing remains. `text` must live in the pool unless
 * `copy` is set. */
void workbook_add_cell(workbook_builder *out, size_t column, cell_kind kind, span text, bool copy);
void workbook_end_row(workbook_builder *out, uint32_t number, uint32_t line, uint32_t width);

/* Returns NULL, with the error set, if memory ran out. */
const workbook *workbook_finish(workbook_builder *out, fault *error);
