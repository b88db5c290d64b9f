/* Values that stand outside the table beside a label, as on a cover sheet. */
#pragma once

#include "gate/sheet/roles.h"

/* The cells that were found. Each array has an entry for each label of the mapping, which is blank
 * if nothing was found. */
typedef struct {
    const cell_place *values;
    const cell_place *captions; /* the cells of the labels themselves, even beside no value */
} labelled_cells;

/* Finds the value of each label, in `pool`: the cell after the label, or what follows the colon
 * in a cell such as "Project: Mill Lane". The rows above the header are searched first, then any
 * after the end of the table, then the other sheets. What is out of sight is passed over, with a
 * note in `result`. A row after the end whose figures are all taken ceases to be ROW_APART. */
bool labels_find(const table_layout *layout, uint8_t *roles, arena *pool, reading *result,
                 labelled_cells *cells, fault *error);
