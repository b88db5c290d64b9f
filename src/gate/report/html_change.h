/* A change to code on a page. The functions take the tree of the format `diff` or `change`. */
#pragma once

#include "gate/report/tally.h"
#include "gate/schedule/tree_fields.h"

/* Adds each verify command, with the tests whose result the change altered. */
void html_add_verify(buffer *out, const value *root);

/* Adds the files with their hunks, and the tally's findings at their lines. */
void html_add_diff(buffer *out, const value *root, const rule_tally *tally);

/* The length of the list under `key`, or 0. A policy's [shape] may have taken the list away. */
static inline size_t list_length_at(const value *object, const char *key)
{
    const value *list = value_get(object, span_of(key));
    return value_is(list, VALUE_LIST) ? value_length(list) : 0;
}

/* The text or number under `key` as it is written, or nothing. */
static inline span spelling_at(const value *object, const char *key)
{
    return tree_text(value_get(object, span_of(key)));
}
