/* Finds the valid name nearest to a mistyped one. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* A search for the nearest name. Set `typed`, offer every valid name, and then ask for the
 * words. */
typedef struct {
    span typed;
    span nearest;
    size_t distance;
    char valid[320]; /* the names offered, with commas between, as many as fit */
} suggestion;

void suggestion_offer(suggestion *hint, span name);

/* " (did you mean 'max'?)", or nothing if no name is near. */
shown suggestion_nearest(const suggestion *hint);

/* The same, but " (expected one of: a, b)" if no name is near. */
shown suggestion_or_choices(const suggestion *hint);

/* Sets `index` to the place of `typed` among the names of `name_at`, which gives NULL after the
 * last. If it is none of them, the error calls it an unknown `what`, and offers the choices. */
bool choice_find(const char *what, const char *(*name_at)(size_t index), const char *typed,
                 size_t *index, fault *error);

/* The number of edits from `a` to `b`, ignoring ASCII case. Swapping two neighbours is one edit.
 * Very long names are SIZE_MAX apart. */
size_t edit_distance(span a, span b);
