/* Reads an Office Open XML workbook, and computes its formulas. xlsx_reading.h says how the xlsx_*
 * files divide the work. */
#pragma once

#include "gate/sheet/workbook.h"

/* The result lives in `pool`. Returns NULL with the error set. */
const workbook *xlsx_read(span bytes, read_options options, arena *pool, fault *error);
