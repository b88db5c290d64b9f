/* The meta-schemas of 2020-12, written out from the table of keywords. */
#pragma once

#include "gate/schema/tree.h"

#define DRAFT_2020_12 "https://json-schema.org/draft/2020-12/"

/* Adds the JSON of the meta-schema at `uri`. Returns false if there is none. */
bool meta_add_schema(buffer *out, span uri);

/* The vocabulary that a key of $vocabulary names, or VOCABULARY_COUNT if it is not known. */
vocabulary meta_find_vocabulary(span uri);
