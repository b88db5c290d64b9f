/* Exact matching of headings with the names that a mapping gives. Only case, spacing, Unicode form
 * and a few marks do not matter. heading_words.h matches more loosely. */
#pragma once

#include "gate/sheet/mapping.h"
#include "gate/sheet/workbook.h"

/* One name of one rule. A lower rank is a better match. */
typedef struct heading {
    const struct heading *next; /* another rule with the same name */
    size_t rule, rank;
} heading;

/* All the names of some rules, for looking up a heading. */
typedef struct {
    hash_map by_name;
} heading_index;

/* Indexes the rules' names. Returns false when memory runs out. */
bool headings_index(heading_index *index, column_rules rules, arena *pool);

/* The rules that `text` names, or NULL. Failing an exact match, what follows in brackets is left
 * off, as in "Amount (USD)", and `penalty` is then more than any rank. */
const heading *headings_find(const heading_index *index, span text, size_t *penalty);

/* Whether two headings match exactly, in the sense above. */
bool headings_are_alike(span a, span b);
