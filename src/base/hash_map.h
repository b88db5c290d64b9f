/* A map from bytes to a pointer, which lives in an arena and copies its keys.
 *
 * A key that finds no free cell in a few tries goes into a balanced tree. Keys chosen to collide
 * therefore cost a logarithm, and no secret seed is needed. There is no way to iterate, so the
 * order can never reach the output. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef struct {
    arena *pool;
    uint32_t *cells; /* at least twice `capacity` of them */
    uint32_t cell_mask;
    struct hash_map_entry *entries;
    size_t count, capacity;
    struct hash_map_branch *overflow;
} hash_map;

/* `expected` is a hint that saves growing. Returns false when memory runs out. */
bool hash_map_init(hash_map *map, arena *pool, size_t expected);

/* Returns NULL if `key` is absent. */
const void *hash_map_get(const hash_map *map, span key);

/* The place of `key`'s pointer, which holds NULL if the key is new, and lasts until the next call.
 * Returns NULL when memory runs out. */
const void **hash_map_slot(hash_map *map, span key);

/* The key for a thing's address. It takes the place where a pointer to that thing is held. */
static inline span hash_map_address_key(const void *holder)
{
    return (span){holder, sizeof(void *)};
}

uint32_t hash_map_hash(span key);

/* For tests, which choose keys that collide and then look at the cost. */
size_t hash_map_overflow_height(const hash_map *map);
