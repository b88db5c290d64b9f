/* References: further documents that a judgement rests on, each with the name that rules use. */
#pragma once

#include "base/limits.h"
#include "model/input.h"

typedef struct {
    char name[LIMIT_REFERENCE_NAME_BYTES + 1];
    input source;
} reference;

/* The references of one judgement. They are kept in the order of their names, so that a trace does
 * not depend on the order of flags. A zeroed set is empty; end with references_free(). */
typedef struct reference_set {
    reference each[LIMIT_REFERENCES];
    size_t count;
} reference_set;

/* Refuses a name that could not follow `refs.` in an expression. */
bool reference_check_name(span name, fault *error);

/* Adds a reference. It takes over `source`, even if it fails for a bad name, a repeated one or one
 * too many. */
bool references_add(reference_set *set, span name, input source, fault *error);

/* Takes apart NAME=FILE, as it follows --ref. `path` points into `typed`. */
bool reference_split(const char *typed, span *name, const char **path, fault *error);

/* Reads each NAME=FILE of a list that ends with NULL, and which may be NULL itself. */
bool references_read_files(reference_set *set, const char *const *typed, fault *error);

/* NULL if `set` is NULL or has none of that name. */
const input *references_find(const reference_set *set, const char *name);

void references_free(reference_set *set);
