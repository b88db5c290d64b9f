/* A growing list of strings in an arena. A zeroed list is empty. */
#pragma once

#include "base/arena.h"

typedef struct {
    const char **each; /* followed by NULL, once there is any */
    size_t count, capacity;
} name_list;

/* Borrows `name`. Returns false if that is NULL or memory runs out, so that the result of another
 * allocation can be passed straight in. */
bool names_add(name_list *list, arena *pool, const char *name);

/* Puts them in the order of strcmp(). */
void names_sort(name_list *list);

bool names_have(const name_list *list, const char *name);
bool names_have_span(const name_list *list, span name);
