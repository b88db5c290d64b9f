/* From the bytes of a CSV file or a workbook to its cells. */
#pragma once

#include "gate/sheet/workbook.h"

/* A CSV file is split at whichever separator suits the mapping best. Both return NULL on an error.
 */
const workbook *csv_cells_read(span bytes, read_options options, arena *pool, fault *error);
const workbook *xlsx_cells_read(span bytes, read_options options, arena *pool, fault *error);
