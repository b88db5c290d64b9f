/* Reads the cells of a Markdown table in a model's reply, so that it is mapped as a CSV file is. */
#pragma once

#include "formats/reply_reader.h"
#include "gate/sheet/workbook.h"

/* Returns NULL, with the error set, if a row is cut off or has more cells than the header. */
const workbook *markdown_cells_read(reply_table table, arena *pool, fault *error);
