/* Office Open XML workbooks. Their formulas are computed as they are read. */
#pragma once

#include "gate/sheet/workbook.h"

/* The result lives in `pool`. Returns NULL with the error set. */
const workbook *xlsx_read(span bytes, read_options options, arena *pool, fault *error);
