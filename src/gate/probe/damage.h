/* The damage that suits a place, and how to tell a user about it. */
#pragma once

#include "gate/probe/specimen.h"

enum { MOST_DAMAGES = 16 };

typedef struct {
    damage each[MOST_DAMAGES];
    size_t count;
} damage_list;

/* What the rest of the document says about a value. */
typedef struct {
    bool is_id;            /* it names an item, or refers to one */
    const value *other_id; /* another that could stand in its place, or NULL */
} id_hint;

/* Lists what can be done to the place, of the kinds that it can hold. The replacements live in
 * `pool`. Returns false when memory runs out. */
bool damage_list_for(const probe_place *place, id_hint hint, arena *pool, damage_list *list);

/* Adds words such as "4 becomes 40". */
void damage_describe(buffer *out, const probe_place *place, const damage *done);
