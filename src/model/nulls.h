/* A tree without its null members, for rules to which null means absent.
 *
 * Programs such as pydantic write null for each field that is not set. Leaving those out once
 * spares every check and expression a second case. A null that is an item of a list stays. */
#pragma once

#include "base/hash_map.h"
#include "model/value.h"

typedef struct {
    const value *original;
    const value *root; /* it shares every part of the original that holds no null member */
    arena *pool;
    hash_map origins; /* from each copy's address to its original */
    bool has_origins;
} null_free_tree;

/* Makes `tree->root` from `original`. Returns false when memory runs out. */
bool null_free_start(null_free_tree *tree, const value *original, arena *pool);

/* Replaces `*node`, if it is a copy, by the value of the original, since reports know a value by
 * its address. Returns false when memory runs out. */
bool null_free_find_origin(null_free_tree *tree, const value **node);
