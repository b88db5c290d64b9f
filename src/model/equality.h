/* Equality by value: 1 equals 1.0 but neither "1" nor true, and key order does not matter. */
#pragma once

#include "base/buffer.h"
#include "base/hash_map.h"
#include "model/value.h"

/* Sets `same` to whether the two are equal. Returns false when memory runs out. */
bool value_equals(const value *a, const value *b, bool *same);

/* A map whose keys are values. */
typedef struct {
    hash_map texts;  /* keyed by the text itself, which saves a copy in the usual case */
    hash_map others; /* keyed by bytes that only equal values share */
} value_map;

bool value_map_init(value_map *map, arena *pool, size_t expected);

/* As hash_map_get() and hash_map_slot(). `work` is scratch space, and fails when memory runs out.
 */
const void *value_map_get(const value_map *map, const value *key, buffer *work);
const void **value_map_slot(value_map *map, const value *key, buffer *work);
