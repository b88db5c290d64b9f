/* Cells to typed values. The decimal mark and the order of day and month are settled once for the
 * file, so every cell is first shown to cells_survey() and only then read. */
#pragma once

#include "gate/sheet/spelling.h"
#include "gate/sheet/unreadable.h"

typedef struct {
    stated_reading reading;
    cell_place misfits[2]; /* the first cell that each reading cannot take */
    cell_place doubt;      /* the first to which they give different values */
} convention;

/* Set `errata`, `error` and each convention's `reading`, and end with cells_free(). */
typedef struct {
    convention numbers, dates;
    buffer readings[2];
    unreadable_cells unreadable;
    errata_set *errata;
    fault *error;
} cell_reader;

/* A cell that cannot be read joins `unreadable`. Returns false only when memory runs out. */
bool cells_survey(cell_reader *in, cell_place place, const column_rule *rule);

/* Whether the survey would find nothing wrong with the cell by itself. */
bool cells_can_read(cell_reader *in, cell_place place, const column_rule *rule);

/* Refuses a file with unreadable cells, and one that no reading fits, or that two fit with
 * different results. */
bool cells_settle(cell_reader *in);

/* Returns false if the cell is not read as a number, or has too many digits. */
bool cells_read_number(cell_reader *in, cell_place place, const column_rule *rule, decimal *number);

/* Gives null for a cell that stands for nothing. A list that cannot be read joins `unreadable`. */
value cells_read(cell_reader *in, cell_place place, const column_rule *rule, tree_builder *out);

void cells_free(cell_reader *in);
