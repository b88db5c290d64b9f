/* Reads CSV as RFC 4180 has it, with any separator and line end. Spaces around a field are dropped,
 * and a quote inside a field that does not start with one is text. */
#pragma once

#include "gate/sheet/workbook.h"

/* The separator that a first line such as sep=; states for Excel, or NUL. That line is no row. */
char csv_stated_separator(span text);

/* Reads UTF-8 text as a workbook of one sheet, in `pool`. Returns NULL with the error set. */
const workbook *csv_read(span text, char separator, arena *pool, fault *error);

/* Reads only the first `rows` rows that are not empty, or those before a fault, to see whether a
 * separator fits. It fails only when memory runs out. */
const workbook *csv_read_start(span text, char separator, size_t rows, arena *pool, fault *error);
