#include "model/nulls.h"

static bool is_left_out(const value *holder, const value *child)
{
    return holder->kind == VALUE_OBJECT && child->kind == VALUE_NULL;
}

/* The children of a copy, which is begun only when one of them turns out to differ. An object's
 * keys stand between them, as value_fill_object() takes them. */
typedef struct {
    const value *holder;
    value *parts;
    size_t count;
} partial_copy;

static void keep_child(partial_copy *copy, size_t index, value child)
{
    if (copy->holder->kind == VALUE_OBJECT)
        copy->parts[copy->count++] = *value_key_at(copy->holder, index);
    copy->parts[copy->count++] = child;
}

static bool begin_copy(partial_copy *copy, size_t unchanged, arena *pool)
{
    size_t width = copy->holder->kind == VALUE_OBJECT ? 2 : 1;
    copy->parts = arena_alloc(pool, width * value_length(copy->holder) * sizeof(value));
    for (size_t i = 0; copy->parts && i < unchanged; i++)
        keep_child(copy, i, *value_child_at(copy->holder, i));
    return copy->parts != NULL;
}

/* Takes the null members out of `result`, which starts as a copy of `node`, a list or an object. */
static bool leave_out_nulls(const value *node, arena *pool, value *result)
{
    partial_copy copy = {.holder = node};
    for (size_t i = 0; i < value_length(node); i++) {
        const value *child = value_child_at(node, i);
        value kept = *child;
        if (value_is_container(child) && !leave_out_nulls(child, pool, &kept))
            return false;
        bool differs = is_left_out(node, child) || kept.children != child->children;
        if (differs && !copy.parts && !begin_copy(&copy, i, pool))
            return false;
        if (copy.parts && !is_left_out(node, child))
            keep_child(&copy, i, kept);
    }
    if (copy.parts && node->kind == VALUE_LIST)
        result->children = copy.parts;
    return !copy.parts || node->kind == VALUE_LIST ||
           value_fill_object(result, copy.parts, copy.count, pool);
}

bool null_free_start(null_free_tree *tree, const value *original, arena *pool)
{
    *tree = (null_free_tree){original, original, .pool = pool};
    value root = *original;
    if (value_is_container(original) && !leave_out_nulls(original, pool, &root))
        return false;
    if (root.children == original->children)
        return true;
    value *kept = arena_alloc(pool, sizeof *kept);
    if (kept)
        *kept = root;
    tree->root = kept;
    return kept != NULL;
}

static bool note_origins(hash_map *origins, const value *copy, const value *original)
{
    const void **slot = hash_map_slot(origins, hash_map_address_key(&copy));
    if (!slot)
        return false;
    *slot = original;
    size_t kept = 0;
    for (size_t i = 0; copy->children != original->children && i < value_length(original); i++) {
        const value *child = value_child_at(original, i);
        if (!is_left_out(original, child) &&
            !note_origins(origins, value_child_at(copy, kept++), child))
            return false;
    }
    return true;
}

/* A document that passes never needs the origins, so they are noted when the first is asked for. */
bool null_free_find_origin(null_free_tree *tree, const value **node)
{
    if (tree->root == tree->original)
        return true;
    tree->has_origins =
        tree->has_origins || (hash_map_init(&tree->origins, tree->pool, 0) &&
                              note_origins(&tree->origins, tree->root, tree->original));
    const value *origin =
        tree->has_origins ? hash_map_get(&tree->origins, hash_map_address_key(node)) : NULL;
    *node = origin ? origin : *node;
    return tree->has_origins;
}
