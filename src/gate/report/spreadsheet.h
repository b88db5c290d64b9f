/* CSV that a spreadsheet program opens as it was meant, and in which no text becomes a formula. */
#pragma once

#include "base/decimal.h"

/* Starts the file with the mark by which Excel knows UTF-8. */
void sheet_add_start(buffer *out);

/* Each adds a cell and a comma. Any bytes will do for text. */
void sheet_add_text(buffer *out, span text);
void sheet_add_count(buffer *out, size_t count);
void sheet_add_blanks(buffer *out, size_t count);

static inline void sheet_add_string(buffer *out, const char *string)
{
    sheet_add_text(out, span_of(string));
}

/* The same for text that was built in `text`, which this clears. */
void sheet_add_built(buffer *out, buffer *text);

/* Ends a row that has at least one cell. */
void sheet_end_row(buffer *out);
