/* The parts of a brief's text. */
#pragma once

#include "gate/brief/outline.h"

/* Adds the outline as a nested list, with a line for each key. */
void outline_add_words(buffer *out, const outline *root);

/* Adds `lead` and words such as "at least 1 and at most 12", or nothing if the place has no
 * bounds. */
void outline_add_bounds(buffer *out, const outline *node, const char *lead);

/* Adds a line for each rule and auditor that can apply to a document in JSON. */
void rules_add_words(buffer *out, outliner *made);
