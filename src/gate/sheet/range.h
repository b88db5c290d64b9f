/* A rectangle of a sheet's cells, as in B2:D9. */
#pragma once

#include "gate/sheet/workbook.h"

typedef struct {
    size_t top, bottom; /* the rows' numbers */
    size_t left, right; /* from 0 */
} cell_range;

/* These take an address from the front of `text`. The second also takes two with a colon between
 * them. */
bool range_take_cell(span *text, cell_range *range);
bool range_take(span *text, cell_range *range);

/* The rows of a sheet, for walks over ranges. Ranges may overlap, so all the walks share one
 * allowance of steps. */
typedef struct {
    const sheet_row *rows;
    size_t count;
    uint64_t steps_left;
} range_walker;

/* Visits the cells that are not blank, row by row. Returns false if the steps run out. */
bool range_walk(range_walker *walker, cell_range range,
                void (*visit)(void *context, cell_place place), void *context);
