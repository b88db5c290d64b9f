/* Values as they appear in messages: escaped and short. */
#pragma once

#include "base/text.h"
#include "model/value.h"

/* 'text', 12.50, true, null, [...] or {...}. An absent value shows as "?". */
shown value_show(const value *node);

/* The same without quotes around text. */
shown value_show_bare(const value *node);

/* "text", "a number", "a list" and so on. */
const char *value_kind_name(const value *node);

/* "text ('ten')", "a list" and so on: what stands where something else was expected. */
shown value_describe(const value *node);

/* A list such as "a, b, c and 12 more" that is being added to `out`. Call listing_next() before
 * each entry, and listing_finish() at the end. A caller that stops early sets `count` to the total
 * first. */
typedef struct {
    buffer *out;
    const char *separator;
    size_t count;
} listing;

/* Counts an entry. If there is room to show it, adds the separator and returns true. */
bool listing_next(listing *list);
void listing_finish(listing *list);

/* Whether a message holds a list that ends in "and 12 more". */
bool listing_was_cut(span message);
