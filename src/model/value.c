#include "model/value.h"

#include "base/ascii.h"
#include "base/pieces.h"
#include "base/text.h"

#include <stdlib.h>

_Static_assert(sizeof(value) == 16, "a value is a pointer and one word");

static bool is_indexed(const value *object)
{
    return value_length(object) > MOST_UNINDEXED_MEMBERS;
}

static const value *const *sorted_keys(const value *object)
{
    return (const value *const *)value_key_at(object, value_length(object));
}

static int compare_with_key(const void *wanted, const void *key)
{
    return span_compare(*(const span *)wanted, value_span(*(const value *const *)key));
}

const value *value_get_indexed(const value *object, span key)
{
    const value *const *found =
        bsearch(&key, sorted_keys(object), value_length(object), sizeof(value *), compare_with_key);
    return found ? value_under_key(object, *found) : NULL;
}

bool value_is_empty(const value *node)
{
    if (value_is_absent_or_null(node))
        return true;
    if (node->kind == VALUE_TEXT)
        return text_is_blank(value_span(node));
    return value_is_container(node) && value_length(node) == 0;
}

bool value_to_count(const value *node, size_t *count)
{
    if (!value_is(node, VALUE_NUMBER) || value_length(node) > 18)
        return false;
    *count = 0;
    for (size_t i = 0; i < value_length(node); i++) {
        if (!ascii_is_digit(node->bytes[i]))
            return false;
        *count = *count * 10 + (size_t)(node->bytes[i] - '0');
    }
    return true;
}

bool value_fill_list(value *node, const value *items, size_t count, arena *pool)
{
    value *copy = arena_alloc(pool, count * sizeof *copy);
    if (copy && count)
        memcpy(copy, items, count * sizeof *copy);
    *node = value_make(VALUE_LIST, copy, count, node->offset);
    return copy != NULL;
}

static int compare_keys(const void *left, const void *right)
{
    const value *a = *(const value *const *)left;
    const value *b = *(const value *const *)right;
    int order = span_compare(value_span(a), value_span(b));
    return order ? order : (a > b) - (a < b);
}

void value_sort_keys(const value **keys, size_t count)
{
    qsort(keys, count, sizeof(value *), compare_keys);
}

static bool fill_members(value *node, value keys, const value *keys_and_values, arena *pool)
{
    size_t members = value_length(&keys);
    value *children = arena_alloc(pool, (1 + members) * sizeof *children);
    if (!children)
        return false;
    children[0] = keys;
    for (size_t i = 0; i < members; i++)
        children[1 + i] = keys_and_values[2 * i + 1];
    *node = value_make(VALUE_OBJECT, children, members, node->offset);
    return true;
}

bool value_fill_object(value *node, const value *keys_and_values, size_t count, arena *pool)
{
    size_t members = count / 2;
    size_t indexed = members > MOST_UNINDEXED_MEMBERS ? members : 0;
    value *keys = arena_alloc(pool, members * sizeof *keys + indexed * sizeof(value *));
    if (!keys)
        return false;
    for (size_t i = 0; i < members; i++)
        keys[i] = keys_and_values[2 * i];
    const value **index = (const value **)(keys + members);
    for (size_t i = 0; i < indexed; i++)
        index[i] = &keys[i];
    value_sort_keys(index, indexed);
    return fill_members(node, value_make(VALUE_LIST, keys, members, 0), keys_and_values, pool);
}

bool value_has_keys(const value *object, const value *keys_and_values, size_t count)
{
    if (object->kind != VALUE_OBJECT || 2 * value_length(object) != count)
        return false;
    for (size_t i = 0; i < value_length(object); i++)
        if (!span_equals(value_span(value_key_at(object, i)), value_span(&keys_and_values[2 * i])))
            return false;
    return true;
}

bool value_fill_object_like(value *node, const value *keys_and_values, const value *model,
                            arena *pool)
{
    return fill_members(node, model->children[0], keys_and_values, pool);
}

static repeated_key find_repeat_in_index(const value *object)
{
    const value *const *keys = sorted_keys(object);
    repeated_key earliest = {0};
    for (size_t i = 1; i < value_length(object); i++)
        if (span_equals(value_span(keys[i - 1]), value_span(keys[i])) &&
            (!earliest.second || keys[i] < earliest.second))
            earliest = (repeated_key){keys[i - 1], keys[i]};
    return earliest;
}

repeated_key value_find_repeated_key(const value *object)
{
    if (is_indexed(object))
        return find_repeat_in_index(object);
    for (size_t second = 1; second < value_length(object); second++) {
        const value *key = value_key_at(object, second);
        for (const value *first = value_key_at(object, 0); first < key; first++)
            if (span_equals(value_span(first), value_span(key)))
                return (repeated_key){first, key};
    }
    return (repeated_key){0};
}

bool value_mentions(const value *node, span part)
{
    for (size_t i = 0; node && value_is_container(node) && i < value_length(node); i++)
        if (value_mentions(value_child_at(node, i), part) ||
            (node->kind == VALUE_OBJECT && value_mentions(value_key_at(node, i), part)))
            return true;
    return value_is(node, VALUE_TEXT) && span_holds(value_span(node), part);
}
