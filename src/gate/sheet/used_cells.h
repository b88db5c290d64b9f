/* Which cells of a table reach the document, and the survey that those must pass first. */
#pragma once

#include "gate/sheet/cells.h"
#include "gate/sheet/labels.h"
#include "gate/sheet/task_rows.h"

/* All that is needed to read a table's cells. Set every member but `is_unneeded`, which the survey
 * sets. */
typedef struct {
    const table_layout *layout;
    table_roles roles;
    labelled_cells labels;
    task_table tasks;
    cell_reader cells;
    const bool *is_unneeded; /* for each column's rule: the policy never names its field */
} used_cells;

/* The cell that is read for a rule. It is blank if the row has none, or is left out. */
cell_place used_cell(const used_cells *in, const sheet_row *row, size_t rule);

/* Refuses the cells that the policy needs and that cannot be read, and settles how the file spells
 * its numbers and dates. It notes in `result` the values that rest on what cannot be checked. */
bool used_cells_survey(used_cells *in, arena *pool, reading *result);

/* The value of a used cell. One that cannot be read, and that the policy does not need, stays
 * text. */
value used_cell_read(used_cells *in, cell_place place, size_t rule, tree_builder *out);

/* The row of the total, or NULL. */
const sheet_row *used_cells_total_row(const used_cells *in);

/* The rule of the field `amount`, by which a total aside is read. */
const column_rule *used_cells_amount(const used_cells *in);
