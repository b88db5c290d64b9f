/* The cells of a CSV file or a workbook, before anything gives them a meaning. Blank cells and
 * empty rows are not kept. */
#pragma once

#include "base/text.h"
#include "gate/formula/letters.h"
#include "model/reading.h"

typedef enum {
    CELL_TEXT,
    CELL_NUMBER,       /* in JSON's syntax */
    CELL_CODE,         /* a whole number that its format shows with leading zeros */
    CELL_DATE,         /* ISO 8601 */
    CELL_FLAG,         /* TRUE or FALSE */
    CELL_ERROR,        /* #REF! and the like */
    CELL_UNCALCULATED, /* a formula with no value, stored or computed; the text is the formula */
} cell_kind;

typedef struct {
    const char *bytes;
    uint32_t length;
    uint16_t column; /* from 0 */
    uint8_t kind;
    bool is_percent : 1; /* its format adds the sign, which its text lacks */
    bool is_in_hidden_column : 1;
    bool is_merged_over : 1;
    bool is_masked : 1; /* its format shows nothing of its value */
    bool is_formula : 1;
    bool is_unchecked : 1; /* its value rests on a stored one that could not be checked */
    bool sums_above : 1, sums_below : 1; /* its formula only adds up cells of its own column */
} cell;

static inline span cell_text(const cell *in)
{
    return (span){in->bytes, in->length};
}

static inline bool cell_is_concealed(const cell *in)
{
    return in->is_in_hidden_column || in->is_merged_over || in->is_masked;
}

static inline bool cell_shows_percent(const cell *in)
{
    return in->is_percent || memchr(in->bytes, '%', in->length);
}

typedef struct {
    const cell *cells; /* from left to right, and at least one */
    const struct sheet *sheet;
    uint32_t count;
    uint32_t width;  /* in a CSV file, its fields, blank ones included */
    uint32_t number; /* as a spreadsheet program shows it */
    uint32_t line;
    uint32_t offset; /* cells are numbered through the whole file, and this is its first's */
    bool is_hidden;
} sheet_row;

typedef struct sheet {
    struct sheet *next;
    span name; /* empty for a CSV file */
    const sheet_row *rows;
    size_t count;
    const struct grid *exact; /* the workbook's */
    uint32_t index;
    bool is_hidden;
} sheet;

/* It gives positions to the values that are made from its cells. */
typedef struct workbook {
    place_map places;
    const char *format; /* its name */
    sheet *first_sheet;
    const sheet_row *rows; /* of all sheets */
    size_t row_count, text_bytes, unpacked_bytes;

    /* The exact values and the formulas, or NULL if nothing needs them. Its cells have the offsets
     * from `cell_count` on. */
    const struct grid *exact;
    uint32_t cell_count;
    bool ends_within_line; /* a CSV file whose last row has no line end */
} workbook;

/* The workbook that a document was read from, or NULL. */
static inline const workbook *workbook_of_reading(const reading *document)
{
    return document->family == FAMILY_SHEET ? (const workbook *)document->source.places : NULL;
}

/* About the bytes that it would take as a document. */
static inline size_t workbook_size(const workbook *book)
{
    return book->text_bytes + book->row_count * sizeof(sheet_row);
}

/* The last row that starts at or before an offset. */
const sheet_row *workbook_row_at(const workbook *book, size_t offset);

/* A cell and its row. Where the cell is blank, `in` is NULL. */
typedef struct {
    const sheet_row *row;
    const cell *in;
} cell_place;

cell_place row_cell(const sheet_row *row, size_t column);

/* How many of its cells are to the left of `column`. */
size_t row_count_before(const sheet_row *row, size_t column);

static inline size_t cell_offset(cell_place place)
{
    return place.row->offset + (size_t)(place.in - place.row->cells);
}

/* Its text as it stands, at its own offset. */
static inline value cell_as_value(cell_place place)
{
    return value_make(VALUE_TEXT, place.in->bytes, place.in->length, cell_offset(place));
}

/* "C12", or "Forecast!C12". */
shown cell_name(const sheet_row *row, size_t column);

/* Says "cell C12: " and the rest, and returns false. */
bool cell_refuse(cell_place place, fault *error, const char *format, ...) PRINTF_LIKE(3);
bool cell_vrefuse(cell_place place, fault *error, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

/* Set `pool`, and end with workbook_finish(). Running out of memory is reported only then. */
typedef struct {
    arena *pool;
    bool failed;
    workbook result;
    sheet *last_sheet;
    buffer cells, rows;
    bool is_row_hidden; /* the one that is being added */
} workbook_builder;

void workbook_add_sheet(workbook_builder *out, span name, bool is_hidden);

/* Trims `text`, and leaves the cell out if nothing remains. `text` must live in the pool unless
 * `copy` is set. Returns the cell, which may be changed until the next call, or NULL. */
cell *workbook_add_cell(workbook_builder *out, size_t column, cell_kind kind, span text, bool copy);
void workbook_end_row(workbook_builder *out, uint32_t number, uint32_t line, uint32_t width);

/* For the reader that is making the workbook, which learns some things only after the cells. */
static inline cell *workbook_own_cell(cell_place place)
{
    return (cell *)place.in;
}

/* Returns NULL, with the error set, if memory ran out. */
workbook *workbook_finish(workbook_builder *out, fault *error);

/* Takes out the cells whose text has become empty, and the rows that are left with none. */
void workbook_drop_blanks(workbook *book);
