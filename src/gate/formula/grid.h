/* The grid is a workbook as its formulas see it: exact values, formulas, names and Excel's tables.
 * A reader fills one in, and calculation.h computes it. */
#pragma once

#include "base/hash_map.h"
#include "gate/formula/letters.h"
#include "gate/formula/operand.h"

enum { GRID_ROWS = 1 << 20, GRID_COLUMNS = LIMIT_TABLE_COLUMNS };

/* A cell that is not blank, or has a formula. Its value is an operand, whose members stand here one
 * by one because that saves eight bytes in each cell. */
typedef struct {
    union {
        double number;
        const char *bytes;
    };
    uint32_t length;
    uint32_t row;     /* from 0 */
    uint32_t formula; /* its index plus one, or 0 */
    uint16_t column;
    uint8_t kind;
    bool is_row_hidden : 1;
    bool is_date : 1; /* its format shows a date */
} grid_cell;

static inline operand grid_value(const grid_cell *in)
{
    operand held = {.length = in->length, .kind = in->kind};
    memcpy(&held.number, &in->number, sizeof held.number);
    return held;
}

static inline void grid_set_value(grid_cell *in, operand single)
{
    memcpy(&in->number, &single.number, sizeof single.number);
    in->length = single.length;
    in->kind = single.kind;
}

/* Why a formula's value cannot be checked. */
typedef enum {
    DOUBT_NONE,
    DOUBT_FUNCTION,
    DOUBT_SYNTAX,
    DOUBT_CHANCE,
    DOUBT_TODAY,
    DOUBT_OTHER_BOOK,
    DOUBT_CIRCULAR,
    DOUBT_LIMIT, /* on the steps of the whole workbook */
    DOUBT_TOO_LONG,
    DOUBT_TOO_DEEP,
    DOUBT_TOO_LARGE, /* its arrays */
    DOUBT_UNSURE,    /* the result differs among programs or regions */
    DOUBT_AS_SHOWN,  /* the workbook rounds each value to its format */
} doubt_kind;

/* The cause of a doubt. All the formulas that rest on one cause point to the same struct. */
typedef struct {
    doubt_kind kind;
    uint32_t formula; /* the one in which it arose */
    span detail;      /* the function or the name at fault; may be empty */
} doubt;

/* How far the calculation has come with a formula. */
typedef enum {
    FORMULA_OPEN, /* it has not been looked at */
    FORMULA_QUEUED,
    FORMULA_WAITING, /* it was started, and needs those that are queued after it */
    FORMULA_SETTLED,
} formula_state;

/* The formula of one cell, and what is known of it. Once it is settled, its cell holds the computed
 * value, or the stored one if there is a doubt. */
typedef struct {
    span text;          /* without its equals sign, as written in the cell of `origin` */
    operand stored;     /* the value in the file, if `has_stored` */
    const doubt *doubt; /* NULL if its value is sure */
    uint32_t cell, sheet;
    uint32_t origin;        /* itself, or the first of a shared formula or an array */
    uint32_t rows, columns; /* what an array formula fills; 0 for any other */
    uint32_t above, below;  /* its neighbours in the queue, plus one */
    uint8_t state;
    bool has_stored : 1;
    bool has_value : 1;     /* computed or stored */
    bool differs : 1;       /* the computed value is not the stored one */
    bool is_subtotal : 1;   /* SUBTOTAL and AGGREGATE pass over it */
    bool takes_today : 1;   /* it has no stored value, and was given the date to judge by */
    bool spills : 1;        /* its array takes the size of its result */
    bool is_data_table : 1; /* Excel computes it from changed inputs, and it has no text */
} formula;

typedef struct {
    span name;
    uint32_t first_cell, end_cell; /* its cells, row by row */
    uint32_t open_formulas;        /* those that are not yet settled */
    bool is_hidden, is_filtered;
} grid_sheet;

/* A range that the workbook names as a table, for references such as Costs[Amount]. */
typedef struct {
    area whole;
    uint32_t header_rows, total_rows;
    hash_map columns; /* from a folded name to its index, as a uint32_t */
} grid_table;

typedef struct grid {
    grid_cell *cells;
    formula *formulas;
    grid_sheet *sheets;
    uint32_t cell_count, formula_count, sheet_count;

    /* The keys are made by grid_add_name_key(). */
    hash_map sheets_by_name; /* to a uint32_t, the sheet's index */
    hash_map names;          /* to a span, the text that defines it */
    hash_map tables;         /* to a grid_table */

    bool counts_from_1904;
    bool rounds_as_shown; /* Excel's setting "precision as displayed" */
} grid;

/* The scope of sheets, tables, and the names that every sheet sees. */
#define WHOLE_BOOK UINT32_MAX

/* Adds the key of a name in the scope of one sheet, or of WHOLE_BOOK. */
void grid_add_name_key(buffer *out, uint32_t scope, span name);

/* The index of the sheet's first cell that is at this place or after it. The search starts at
 * `near`, and costs the logarithm of the distance from there. */
uint32_t grid_seek(const grid *book, uint32_t sheet, uint32_t row, uint32_t column, uint32_t near);

/* The cell at this place, or NULL if it is blank. The search starts at `*near`, which is moved to
 * the place so that the next search nearby is quick. */
grid_cell *grid_find(const grid *book, uint32_t sheet, uint32_t row, uint32_t column,
                     uint32_t *near);

/* A walk through the cells of an area that are not blank, row by row. */
typedef struct {
    const grid *book;
    area over;
    uint32_t next;
    uint64_t *steps; /* each cell that is looked at adds one */
} grid_walk;

grid_walk grid_walk_start(const grid *book, area over, uint32_t near, uint64_t *steps);

/* The walk's next cell, or NULL at its end. */
grid_cell *grid_walk_next(grid_walk *walk);

/* How many rows the sheet has, down to its last cell. */
uint32_t grid_used_rows(const grid *book, uint32_t sheet);

/* The index of the sheet that holds this cell. */
uint32_t grid_sheet_of(const grid *book, uint32_t cell);

/* These name a cell without its sheet, as in "C12", and with it, as in "Forecast!C12". */
shown grid_cell_ref(const grid_cell *in);
shown grid_cell_name(const grid *book, uint32_t cell);

static inline formula *grid_formula_of(const grid *book, const grid_cell *in)
{
    return in->formula ? &book->formulas[in->formula - 1] : NULL;
}
