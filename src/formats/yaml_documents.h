/* Where each document of a YAML file starts and ends.
 *
 * No value can hold a line that starts with --- or ..., so the file can be cut at those lines
 * before it is parsed. A mistake in one document then hides no other. */
#pragma once

#include "base/span.h"

/* One document of a file. */
typedef struct {
    span text;                    /* with the comments, directives and markers around its value */
    const char *excess_directive; /* the first beyond the limit, or NULL */
} yaml_part;

/* Passes over documents with nothing in them, and says whether another follows. */
bool yaml_skip_to_document(span *rest);

/* Takes the next document off `rest`. */
yaml_part yaml_take_document(span *rest);
