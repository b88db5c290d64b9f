/* Text for HTML and XML. */
#pragma once

#include "base/buffer.h"

/* Adds text so escaped that any bytes stay text, in an element or in a quoted attribute. */
void markup_add(buffer *out, span text);

static inline void markup_add_string(buffer *out, const char *string)
{
    markup_add(out, span_of(string));
}

/* Adds `text` between two pieces of markup, or nothing if it is empty. */
void markup_wrap(buffer *out, const char *before, span text, const char *after);

/* Adds a line of code, cut if it is very long. A tab stays one. A character that cannot be seen, or
 * that reorders others, is spelt out and marked, so that it differs from an escape in the code. */
void markup_add_code(buffer *out, span text);

/* "1,204", and "1 task" or "1,204 tasks". */
void markup_add_number(buffer *out, size_t count);
void markup_add_count(buffer *out, size_t count, const char *noun);
