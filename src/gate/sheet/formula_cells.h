/* Brings the results of a workbook's formulas from the grid back to its cells, and tells the user
 * of stored values that differ or cannot be checked. */
#pragma once

#include "gate/sheet/xlsx_number.h"

/* Where a formula's cell is among the workbook's rows, and how it is shown. */
typedef struct {
    uint32_t row;
    number_format format;
} formula_home;

/* Gives each formula that had no stored value its computed one, and marks the cells. `homes` has an
 * entry for each formula of the workbook's grid. Returns false when memory runs out. */
bool formula_cells_fill(workbook *book, const formula_home *homes, errata_set *met, arena *pool);

/* Adds why this cell's formula has no value or cannot be checked, as in "it rests on chance". */
void formula_cells_add_doubt(buffer *out, cell_place place);

/* Notes the stored values that differ, and those that cannot be checked. Returns false when memory
 * runs out. */
bool formula_cells_note(const workbook *book, arena *pool, reading *result);
