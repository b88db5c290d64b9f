/* The letters by which a spreadsheet knows its columns. Columns count from 0. */
#pragma once

#include "base/text.h"

shown column_name(size_t column);
void column_add_name(buffer *out, size_t column);

/* Takes the letters of a column from the front of `text`. */
bool column_take(span *text, size_t *column);

/* "Forecast!C12", or "C12" if the sheet has no name. Rows count from 1. */
shown cell_name_on(span sheet_name, uint32_t row, size_t column);
