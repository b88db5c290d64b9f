/* From the bytes of a CSV file or a workbook to its cells. */
#pragma once

#include "gate/sheet/workbook.h"

/* These give the cells in `pool`, or NULL with the error set. A CSV file is split at the separator
 * that the policy or the file states, or else at whichever suits the mapping best. */
const workbook *csv_cells_read(span bytes, read_options options, arena *pool, fault *error);
const workbook *xlsx_cells_read(span bytes, read_options options, arena *pool, fault *error);
