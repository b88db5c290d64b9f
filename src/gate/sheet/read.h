/* From a CSV file or a workbook to the tree. */
#pragma once

#include "gate/sheet/layout.h"
#include "gate/sheet/open.h"

/* The result lives in `pool`, and points into the cells and the mapping. */
bool table_read(const workbook *book, read_options options, arena *pool, reading *result,
                fault *error);

/* The same from the bytes of a file. */
bool csv_table_read(span bytes, read_options options, arena *pool, reading *result, fault *error);
bool xlsx_table_read(span bytes, read_options options, arena *pool, reading *result, fault *error);

/* Makes `mapping` state the decimal mark and the order of day and month that the cells show. */
bool table_settle_spelling(const workbook *book, table_mapping *mapping, arena *pool, fault *error);
