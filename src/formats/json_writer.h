/* Writing text and trees as JSON. */
#pragma once

#include "base/system/output.h"
#include "model/value.h"

/* Adds valid UTF-8 in quotes, with only the escapes that JSON demands. */
void json_add_text(buffer *out, span text);

/* The same for any bytes, and for output that may reach a terminal: unsafe characters are escaped
 * too, and a byte that is not UTF-8 becomes U+FFFD. */
void json_add_safe_text(buffer *out, span text);

/* Add a tree without spaces. Numbers stay as written and keys in their order. The second has safe
 * text. */
void json_add_value(buffer *out, const value *node);
void json_add_safe_value(buffer *out, const value *node);

/* Write a tree with safe text, and hold little of it in memory. The first is for people. */
void json_write_indented(output *out, const value *node);
void json_write_compact(output *out, const value *node);

/* Adds a tree with safe text and one line for each entry of a list, which suits a document of many
 * like entries. */
void json_add_readable(buffer *out, const value *node);
