/* Cells to typed values. The decimal mark and the order of day and month are settled once for the
 * file, so every cell is first shown to cells_survey() and only then read. */
#pragma once

#include "gate/sheet/spelling.h"
#include "gate/sheet/unreadable.h"

/* What the cells have shown of how the file spells its numbers, or its dates. */
typedef struct {
    stated_reading reading;
    cell_place misfits[2]; /* the first cell that each reading cannot take */
    cell_place doubt;      /* the first to which they give different values */
} convention;

/* Reads cells as values. Set `errata`, `error` and each convention's `reading`, and end with
 * cells_free(). */
typedef struct {
    convention numbers, dates;
    buffer readings[2]; /* room for one cell under each reading */
    unreadable_cells unreadable;
    errata_set *errata;
    fault *error;
} cell_reader;

/* Notes which readings fit a cell. One that cannot be read at all joins `unreadable`. Returns false
 * only when memory runs out. */
bool cells_survey(cell_reader *in, cell_place place, const column_rule *rule);

/* Whether the survey would find nothing wrong with the cell by itself. */
bool cells_can_read(cell_reader *in, cell_place place, const column_rule *rule);

/* Chooses the readings once all cells are surveyed. Refuses a file with unreadable cells, one that
 * no reading fits, and one that two fit with different results. */
bool cells_settle(cell_reader *in);

/* Reads a cell as a decimal. Returns false if it is not read as a number, or has too many
 * digits. */
bool cells_read_number(cell_reader *in, cell_place place, const column_rule *rule, decimal *number);

/* Reads a surveyed cell as its rule's type, or as null if it stands for nothing. A list that cannot
 * be read joins `unreadable`. */
value cells_read(cell_reader *in, cell_place place, const column_rule *rule, tree_builder *out);

void cells_free(cell_reader *in);
