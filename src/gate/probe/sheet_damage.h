/* A copy of a workbook with one cell or row damaged. */
#pragma once

#include "gate/probe/specimen.h"
#include "gate/sheet/layout.h"

/* The copy lives in `pool`, and shares the other rows' cells with the layout's own workbook.
 * Returns NULL when memory runs out. */
const workbook *workbook_damaged(const table_layout *layout, const probe_place *place,
                                 const damage *done, arena *pool);
