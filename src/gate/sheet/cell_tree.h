/* A workbook as a tree of all its cells, for rules that know nothing of its tables. */
#pragma once

#include "gate/sheet/workbook.h"

/* Makes the tree of sheets and their cells. It lives in `pool`, and points into the workbook. */
bool cell_tree_read(const workbook *book, arena *pool, reading *result, fault *error);

/* The faults of the workbook that `document` was read from. See gate/formula/audit.h. */
bool cell_tree_audit(const reading *document, arena *pool, value *faults, fault *error);
