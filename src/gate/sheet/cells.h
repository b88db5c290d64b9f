/* Cells to typed values. The decimal mark and the order of day and month are settled once for the
 * file, so every cell is first shown to cells_survey() and only then read. */
#pragma once

#include "gate/sheet/spelling.h"
#include "gate/sheet/workbook.h"

typedef struct {
    stated_reading reading;
    cell_place misfits[2]; /* the first cell that each reading cannot take */
    cell_place doubt;      /* the first to which they give different values */
} convention;

/* Set `error` and each convention's `reading`, and end with cells_free(). */
typedef struct {
    convention numbers, dates;
    buffer readings[2];
    fault *error;
} cell_reader;

/* Refuses an error value, and a formula with no result. */
bool cells_check_stored(cell_place place, fault *error);

bool cells_survey(cell_reader *in, cell_place place, const column_rule *rule);

/* Refuses a file that no reading fits, or that two fit with different results. */
bool cells_settle(cell_reader *in);

/* Leaves `result` null for a cell that stands for nothing. */
bool cells_read(cell_reader *in, cell_place place, const column_rule *rule, tree_builder *out,
                value *result);

void cells_free(cell_reader *in);
