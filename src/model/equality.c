#include "model/equality.h"

#include "base/decimal.h"
#include "base/memory.h"

static void add_identity(buffer *out, const value *node);

/* The keys are sorted, so that their order does not matter. */
static void add_members(buffer *out, const value *object)
{
    size_t count = value_length(object);
    const value **keys = memory_alloc((count + 1) * sizeof(value *));
    if (!keys) {
        out->failed = true;
        return;
    }
    for (size_t i = 0; i < count; i++)
        keys[i] = value_key_at(object, i);
    value_sort_keys(keys, count);
    for (size_t i = 0; i < count; i++) {
        add_identity(out, keys[i]);
        add_identity(out, value_under_key(object, keys[i]));
    }
    memory_free(keys);
}

/* Adds bytes that are the same for two values exactly when the values are equal. */
static void add_identity(buffer *out, const value *node)
{
    buffer_add_byte(out, (char)('A' + node->kind));
    if (node->kind == VALUE_NUMBER)
        decimal_add_canonical(out, value_span(node));
    else if (node->kind == VALUE_TEXT || value_is_container(node))
        buffer_add_count(out, value_length(node));
    buffer_add_byte(out, ':');

    if (node->kind == VALUE_TEXT)
        buffer_add(out, value_span(node));
    else if (node->kind == VALUE_OBJECT)
        add_members(out, node);
    else if (node->kind == VALUE_LIST)
        for (size_t i = 0; i < value_length(node); i++)
            add_identity(out, value_item(node, i));
}

static span identity_of(const value *node, buffer *work)
{
    buffer_clear(work);
    add_identity(work, node);
    return buffer_span(work);
}

bool value_equals(const value *a, const value *b, bool *same)
{
    buffer first = {0};
    buffer second = {0};
    *same = span_equals(identity_of(a, &first), identity_of(b, &second));
    bool ok = !first.failed && !second.failed;
    buffer_free(&first);
    buffer_free(&second);
    return ok;
}

bool value_map_init(value_map *map, arena *pool, size_t expected)
{
    return hash_map_init(&map->texts, pool, expected) && hash_map_init(&map->others, pool, 0);
}

const void *value_map_get(const value_map *map, const value *key, buffer *work)
{
    if (key->kind == VALUE_TEXT)
        return hash_map_get(&map->texts, value_span(key));
    return hash_map_get(&map->others, identity_of(key, work));
}

const void **value_map_slot(value_map *map, const value *key, buffer *work)
{
    if (key->kind == VALUE_TEXT)
        return hash_map_slot(&map->texts, value_span(key));
    span identity = identity_of(key, work);
    return work->failed ? NULL : hash_map_slot(&map->others, identity);
}
