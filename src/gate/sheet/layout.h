/* Where in a file its table is: the sheet, the header and the columns. */
#pragma once

#include "gate/sheet/header_fit.h"
#include "gate/sheet/header_search.h"
#include "model/reading.h"

/* Where a table is. Its rows are those from `body` to before `end`, which is the end of the
 * sheet. */
typedef struct {
    const workbook *book;
    const table_mapping *mapping;
    const sheet *sheet;
    const sheet_row *header; /* NULL if the columns are given by number */
    const sheet_row *body, *end;
    column_rules rules;   /* the mapping's, or else those that the header gives */
    const size_t *places; /* each rule's column, or NO_COLUMN */
    heading_index headings;
    errata_set *errata;
    bool has_chosen_columns; /* by --column */

    /* These are set only if headings were read by their words. */
    header_fit fit;
    const sheet_row *other_header; /* of another table that fits less well; may be NULL */
} table_layout;

/* Finds the table that the mapping of `options` describes. If no header can be settled, the error
 * says which flags would help. */
bool layout_find(const workbook *book, read_options options, arena *pool, table_layout *layout,
                 fault *error);

/* For each column that a sheet can have, whether a rule reads it. NULL when memory runs out. */
const bool *layout_columns_read(const table_layout *layout, arena *pool);

/* The cell of a row in one rule's column. It is blank if the sheet lacks that column. */
static inline cell_place layout_cell(const table_layout *layout, const sheet_row *row, size_t rule)
{
    return layout->places[rule] == NO_COLUMN ? (cell_place){row, NULL}
                                             : row_cell(row, layout->places[rule]);
}

/* The same for a rule that may be NO_COLUMN, as rules_find() gives it. A blank cell is NULL. */
static inline const cell *layout_field_cell(const table_layout *layout, const sheet_row *row,
                                            size_t rule)
{
    return rule == NO_COLUMN ? NULL : layout_cell(layout, row, rule).in;
}

/* Whether empty rows stand between this row and the one before it. */
static inline bool row_follows_gap(const sheet_row *row)
{
    return row > row->sheet->rows && row[-1].number + 1 < row->number;
}
