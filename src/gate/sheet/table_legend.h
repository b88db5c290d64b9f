/* The legend of a table that was read from a sheet: which cell each field has, or would have. */
#pragma once

#include "gate/sheet/used_cells.h"
#include "model/legend.h"

/* Makes the legend in `pool`, where the workbook lives too. Returns NULL when memory runs out. */
const sheet_legend *table_legend_make(const used_cells *used, arena *pool);
