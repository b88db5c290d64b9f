/* Office Open XML workbooks. Formulas are not recalculated. */
#pragma once

#include "gate/sheet/workbook.h"

/* The result lives in `pool`. Returns NULL with the error set. */
const workbook *xlsx_read(span bytes, errata_set *met, arena *pool, fault *error);
