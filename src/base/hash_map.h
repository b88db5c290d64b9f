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
    uint32_t *cells;    /* at least twice `capacity` of them */
    uint32_t cell_mask; /* the count of cells, less one */
    struct hash_map_entry *entries;
    size_t count, capacity;
    struct hash_map_branch *overflow; /* the balanced tree */
} hash_map;

/* Starts an empty map. `expected` is a hint that saves growing. Returns false when memory runs
 * out. */
bool hash_map_init(hash_map *map, arena *pool, size_t expected);

/* The pointer of `key`, or NULL if it is absent. */
const void *hash_map_get(const hash_map *map, span key);

/* Adds `key` if it is new, and returns where its pointer is held, which is NULL for a new key. That
 * place lasts until the next call. Returns NULL when memory runs out. */
const void **hash_map_slot(hash_map *map, span key);

/* Makes a key of an address. `holder` points to the pointer whose value is to be the key. */
static inline span hash_map_address_key(const void *holder)
{
    return (span){holder, sizeof(void *)};
}

uint32_t hash_map_hash(span key);

/* For tests, which choose keys that collide and then look at the cost. */
size_t hash_map_overflow_height(const hash_map *map);
