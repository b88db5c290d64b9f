/* Percentages among amounts. 50% is read as 50, so in a column of money it would be summed as 50.
 */
#pragma once

#include "gate/sheet/cells.h"
#include "gate/sheet/layout.h"

/* Where the numbers of a table come from. The reader's conventions must have been settled. */
typedef struct {
    const table_layout *layout;
    const table_mapping *mapping;
    cell_reader *cells;

    /* The cell that is read for a rule, which is blank if the row has none or is left out. */
    cell_place (*used_cell)(const void *context, const sheet_row *row, size_t rule);
    const void *context;
} table_numbers;

/* Each adds those that it finds to the reader's unreadable cells. */
void percentages_check_columns(const table_numbers *table);
void percentages_check_labels(const table_numbers *table, const cell_place *labelled);
