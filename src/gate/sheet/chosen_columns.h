/* What --sheet and --column say, laid over a policy's mapping. */
#pragma once

#include "gate/sheet/mapping.h"
#include "gate/sheet/workbook.h"

/* The mapping of `options`, or a copy in `pool` with the flags applied. A column's letter is known
 * from a heading only by the cells of `book`, which may be NULL before they are read. Returns NULL
 * with the error set. */
const table_mapping *mapping_as_chosen(const workbook *book, read_options options, arena *pool,
                                       fault *error);
