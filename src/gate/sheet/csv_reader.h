/* CSV as RFC 4180 has it, with any separator and line end. */
#pragma once

#include "gate/sheet/workbook.h"

/* The separator that a first line such as sep=; states for Excel, or NUL. That line is no row. */
char csv_stated_separator(span text);

/* `text` is UTF-8. The result lives in `pool`. Returns NULL with the error set. */
const workbook *csv_read(span text, char separator, arena *pool, fault *error);

/* Only the first non-empty rows, or those before a fault, to see whether a separator fits. It fails
 * only when memory runs out. */
const workbook *csv_read_start(span text, char separator, size_t rows, arena *pool, fault *error);
