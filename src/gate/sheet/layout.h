/* Where in a file its table is: the sheet, the header and the columns. */
#pragma once

#include "gate/sheet/header_search.h"
#include "model/reading.h"

typedef struct {
    const workbook *book;
    const sheet *sheet;
    const sheet_row *header; /* NULL if the columns are given by number */
    const sheet_row *body, *end;
    column_rules rules;   /* the mapping's, or else those that the header gives */
    const size_t *places; /* each rule's column, or NO_COLUMN */
    heading_index headings;
    errata_set *errata;
} table_layout;

bool layout_find(const workbook *book, read_options options, arena *pool, table_layout *layout,
                 fault *error);

/* For each column that a sheet can have, whether a rule reads it. NULL when memory runs out. */
const bool *layout_columns_read(const table_layout *layout, arena *pool);

/* Which sheets may hold the table: those that are in sight and have the name, if one is wanted. A
 * hidden sheet is among them only if it is named, and no sheet in sight has that name. */
typedef struct {
    span wanted;
    bool takes_hidden;
} sheet_choice;

sheet_choice layout_choose_sheets(const workbook *book, span wanted);
bool layout_may_use(sheet_choice choice, const sheet *in);

/* Says that `book` has no such sheet, and returns false. */
bool layout_refuse_sheet(const workbook *book, span wanted, fault *error);

static inline cell_place layout_cell(const table_layout *layout, const sheet_row *row, size_t rule)
{
    return layout->places[rule] == NO_COLUMN ? (cell_place){row, NULL}
                                             : row_cell(row, layout->places[rule]);
}
