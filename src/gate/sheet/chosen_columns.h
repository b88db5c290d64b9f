/* Applies the flags --sheet and --column to a policy's mapping. */
#pragma once

#include "gate/sheet/mapping.h"
#include "gate/sheet/workbook.h"

/* Gives the mapping of `options`, or a copy in `pool` with the flags applied, or NULL with the
 * error set. Only the cells of `book` tell whether --column names a letter or a heading. It may be
 * NULL before they are read, and then all are headings. */
const table_mapping *mapping_as_chosen(const workbook *book, read_options options, arena *pool,
                                       fault *error);
