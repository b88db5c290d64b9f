/* The rows of a table in Markdown, as GitHub's dialect has them. */
#pragma once

#include "base/buffer.h"

/* The cells of one line, from the left. */
typedef struct {
    span rest;
    bool has_more;
} markdown_row;

markdown_row markdown_row_start(span line);

/* The next cell as it is written, without the spaces around it. Call it while `has_more`. */
span markdown_row_next(markdown_row *row);

size_t markdown_row_width(span line);

/* Whether the line is one such as `|---|:--:|`, which stands under a table's header. */
bool markdown_is_rule(span line);

/* Adds what a reader sees of a cell: no escapes, and no emphasis around the whole of it. */
void markdown_add_plain(buffer *out, span cell);
