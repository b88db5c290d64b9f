/* What a sheet keeps out of a reader's sight: hidden rows and columns, and the cells that a merged
 * range covers. */
#pragma once

#include "base/limits.h"
#include "gate/sheet/workbook.h"
#include "gate/sheet/xlsx_package.h"

/* The hidden columns and merged ranges of the sheet in hand. It starts zeroed, serves one sheet
 * after another, and ends with sight_free(). */
typedef struct {
    buffer hidden_columns; /* a flag for each, up to the last that is hidden */
    buffer merges;         /* of cell_ranges */
} sheet_sight;

bool sight_hides_row(const xml_element *row);

/* Takes note of any element of a sheet that hides columns or merges cells. */
bool sight_take(sheet_sight *sight, const xml_element *element, xlsx_package *package);

/* Marks the cells of the sheet that `out` has just been given, and forgets that sheet. */
bool sight_mark_cells(sheet_sight *sight, workbook_builder *out, fault *error);

void sight_free(sheet_sight *sight);
