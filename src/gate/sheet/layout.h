/* Where in a file its table is: the separator, the sheet, the header and the columns. */
#pragma once

#include "gate/sheet/headings.h"
#include "model/reading.h"

#define NO_COLUMN SIZE_MAX

typedef struct {
    const workbook *book;
    const sheet *sheet;
    const sheet_row *header; /* NULL if the columns are given by number */
    const sheet_row *body, *end;
    column_rules rules;   /* the mapping's, or else those that the header gives */
    const size_t *places; /* each rule's column, or NO_COLUMN */
    heading_index headings;
} table_layout;

bool layout_find(const workbook *book, const table_mapping *mapping, arena *pool,
                 table_layout *layout, fault *error);

/* The cells alone. A CSV file is split at whichever separator suits the mapping best. */
const workbook *csv_cells_read(span bytes, read_options options, arena *pool, fault *error);
const workbook *xlsx_cells_read(span bytes, read_options options, arena *pool, fault *error);

/* Says that `book` has no such sheet, and returns false. */
bool layout_refuse_sheet(const workbook *book, span wanted, fault *error);

static inline cell_place layout_cell(const table_layout *layout, const sheet_row *row, size_t rule)
{
    return layout->places[rule] == NO_COLUMN ? (cell_place){row, NULL}
                                             : row_cell(row, layout->places[rule]);
}
