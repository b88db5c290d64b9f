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

/* A cell that is not blank, with its text as the sheet shows it, and trimmed. */
typedef struct {
    const char *bytes;
    uint32_t length;
    uint16_t column; /* from 0 */
    uint8_t kind;
    bool is_percent : 1; /* its format adds the sign, which its text lacks */
    bool is_in_hidden_column : 1;
    bool is_merged_over : 1; /* a merged range covers it with another cell */
    bool is_masked : 1;      /* its format shows nothing of its value */
    bool is_formula : 1;
    bool is_unchecked : 1; /* its value rests on a stored one that could not be checked */
    bool sums_above : 1, sums_below : 1; /* its formula only adds up that part of its column */
} cell;

static inline span cell_text(const cell *in)
{
    return (span){in->bytes, in->length};
}

/* Whether a person who opens the sheet cannot see the cell's value. A hidden row does not count. */
static inline bool cell_is_concealed(const cell *in)
{
    return in->is_in_hidden_column || in->is_merged_over || in->is_masked;
}

static inline bool cell_has_digit(const cell *in)
{
    for (size_t i = 0; i < in->length; i++)
        if (ascii_is_digit(in->bytes[i]))
            return true;
    return false;
}

static inline bool cell_shows_percent(const cell *in)
{
    return in->is_percent || memchr(in->bytes, '%', in->length);
}

/* A row that has at least one cell. */
typedef struct {
    const cell *cells; /* from left to right, and at least one */
    const struct sheet *sheet;
    uint32_t count;
    uint32_t width;  /* in a CSV file, its fields, blank ones included */
    uint32_t number; /* as a spreadsheet program shows it */
    uint32_t line;   /* in the file's text, where it has one */
    uint32_t offset; /* cells are numbered through the whole file, and this is its first's */
    bool is_hidden;
} sheet_row;

/* One sheet of a workbook. A CSV file has a single one. */
typedef struct sheet {
    struct sheet *next;
    span name; /* empty for a CSV file */
    const sheet_row *rows;
    size_t count;
    const struct grid *exact; /* the same as the workbook's */
    uint32_t index;
    bool is_hidden;
} sheet;

static inline const sheet_row *sheet_end(const sheet *in)
{
    return in->rows + in->count;
}

/* All the cells of a file. A value that is made from a cell has the cell's number as its offset,
 * and `places` turns that back into a position and a name such as C12. */
typedef struct workbook {
    place_map places;
    const char *format; /* the name of the file's format */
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

/* About how many bytes the cells would take as a document. The allowance of a policy's rules grows
 * with this. */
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

/* The cell of a row in this column, from 0. */
cell_place row_cell(const sheet_row *row, size_t column);

/* How many of its cells are to the left of `column`. */
size_t row_count_before(const sheet_row *row, size_t column);

/* The cell's number in the whole file, which is the offset of any value that is made from it. */
static inline size_t cell_offset(cell_place place)
{
    return place.row->offset + (size_t)(place.in - place.row->cells);
}

/* The cell's text as a value, with no reading of numbers or dates. */
static inline value cell_as_value(cell_place place)
{
    return value_make(VALUE_TEXT, place.in->bytes, place.in->length, cell_offset(place));
}

/* The name of a cell, as in "C12", or "Forecast!C12" if its sheet has a name. */
shown cell_name(const sheet_row *row, size_t column);

/* These set an error at a cell, which starts as in "cell C12: ", and return false. */
bool cell_refuse(cell_place place, fault *error, const char *format, ...) PRINTF_LIKE(3);
bool cell_vrefuse(cell_place place, fault *error, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

/* What a reader adds its sheets, rows and cells to. Set `pool`, and end with workbook_finish(),
 * which is the only function to report that memory ran out. */
typedef struct {
    arena *pool;
    bool failed;
    workbook result;
    sheet *last_sheet;
    buffer cells, rows;
    bool is_row_hidden; /* the one that is being added */
} workbook_builder;

void workbook_add_sheet(workbook_builder *out, span name, bool is_hidden);

/* Adds a cell to the row in hand, with `text` trimmed, unless nothing remains of that. `text` must
 * live in the pool unless `copy` is set. Returns the cell, which may be changed until the next
 * call, or NULL. */
cell *workbook_add_cell(workbook_builder *out, size_t column, cell_kind kind, span text, bool copy);
void workbook_end_row(workbook_builder *out, uint32_t number, uint32_t line, uint32_t width);

/* A cell that may be changed. This is only for the reader that is making the workbook, which learns
 * some things after the cells. */
static inline cell *workbook_own_cell(cell_place place)
{
    return (cell *)place.in;
}

/* Gives the workbook, and frees the builder. Returns NULL, with the error set, if memory ran
 * out. */
workbook *workbook_finish(workbook_builder *out, fault *error);

/* Takes out the cells whose text has become empty, and the rows that are left with none. */
void workbook_drop_blanks(workbook *book);
