/* From a CSV file or a workbook to the tree. */
#pragma once

#include "gate/sheet/layout.h"

/* The result lives in `pool`, and points into the bytes and the mapping. */
bool csv_table_read(span bytes, read_options options, arena *pool, reading *result, fault *error);
bool xlsx_table_read(span bytes, read_options options, arena *pool, reading *result, fault *error);
