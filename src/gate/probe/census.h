/* A count of a document's places by their paths, which decides the places that are damaged.
 *
 * Places whose paths differ only in their indexes form a group, such as `tasks[].start`. A long
 * document is sampled so that every group is tried, at places that are evenly spread over it. */
#pragma once

#include "base/hash_map.h"
#include "gate/probe/damage.h"

/* The first two different values that were seen, one of which can stand in for any id. Each is null
 * until then. */
typedef struct {
    value first, second;
} id_pair;

/* The places that have one path, apart from its indexes. */
typedef struct {
    size_t number; /* from 0, in the order of their first places */
    const char *path;
    size_t places, visited, chosen; /* in all, passed by the second walk, and in the sample */
    id_pair values;
} place_group;

typedef struct {
    size_t places, group_count;
    size_t quota; /* the most places that are chosen of one group */

    hash_map groups, ids; /* by path; and the set of all values under a key such as `id` */
    buffer sizes;         /* holds a pointer to each group's `places` */
    id_pair some_ids;     /* from the whole document */
    arena *pool;
    buffer work;
} census;

/* Counts the places, and sets the quota. It refuses a document that is too large to probe. Whatever
 * it returns, end with census_free(). */
bool census_take(census *self, const specimen *subject, arena *pool, fault *error);

/* The group of a place, for a second walk over the same places. Returns NULL when memory runs
 * out. */
place_group *census_group_of(census *self, const probe_place *place);

/* Whether the group's next place is in the sample. */
bool census_chooses_next(const census *self, place_group *group);

/* Whether the value at a place is an id, and which other could replace it. */
id_hint census_id_hint(census *self, const place_group *group, const probe_place *place);

void census_free(census *self);
