/* A copy of a workbook with one cell or row damaged. */
#pragma once

#include "gate/probe/specimen.h"
#include "gate/sheet/layout.h"

/* Returns the copy, or NULL when memory runs out. It lives in `pool`, and shares the cells of the
 * other rows with the layout's own workbook. */
const workbook *workbook_damaged(const table_layout *layout, const probe_place *place,
                                 const damage *done, arena *pool);
