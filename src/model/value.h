/* This folder has what all parts of the gate speak of. Start with the tree in this header, which
 * every reader yields and every rule sees. It never changes once it is built. The rest is:
 *
 * - Trees: selector.h and path.h find nodes, and misfit.h what blocks the way. equality.h, id.h and
 *   graph.h compare and link nodes, nulls.h drops nulls, and placeholder.h knows "TBD".
 * - Inputs: input.h, reference.h and attachment.h have the bytes, reading.h and legend.h what a
 *   reader made of them, and derived.h what is computed from that.
 * - Rules: check.h, auditor.h, param.h and registry.h, and settings.h for reading a policy.
 * - Results: finding.h, recording.h and errata.h, and show.h and wording.h for messages. */
#pragma once

#include "base/arena.h"
#include "base/decimal.h"

#include <stdint.h>

typedef enum {
    VALUE_NULL,
    VALUE_FALSE,
    VALUE_TRUE,
    VALUE_NUMBER, /* kept as written, in JSON's syntax; see decimal_parse() */
    VALUE_TEXT,   /* valid UTF-8 */
    VALUE_LIST,
    VALUE_OBJECT,
} value_kind;

/* One node. It is kept to sixteen bytes, because touching fresh memory is the main cost of
 * reading. */
typedef struct value {
    union {
        const char *bytes; /* a number or text, often inside the source itself */
        const struct value
            *children; /* a list's items; an object's list of keys, then its values */
    };
    __extension__ uint64_t kind : 3, offset : 30, length : 31; /* `offset` is into the source */
} value;

static inline value value_make(value_kind kind, const void *contents, size_t length, size_t offset)
{
    return (value){
        .bytes = contents,
        .kind = kind & 7U,
        .length = length & 0x7fffffffU,
        .offset = offset & 0x3fffffffU,
    };
}

/* Whether a node is of this kind. False for NULL, which stands for an absent value throughout. */
static inline bool value_is(const value *node, value_kind kind)
{
    return node && node->kind == kind;
}

static inline bool value_is_absent_or_null(const value *node)
{
    return !node || node->kind == VALUE_NULL;
}

static inline bool value_is_container(const value *node)
{
    return node->kind == VALUE_LIST || node->kind == VALUE_OBJECT;
}

/* The count of a node's bytes, items or members. */
static inline size_t value_length(const value *node)
{
    return node->length;
}

static inline span value_span(const value *node)
{
    return (span){node->bytes, node->length};
}

/* Parses a number. Returns false if `node` is NULL, is no number, or has more digits than a decimal
 * holds. */
static inline bool value_to_decimal(const value *node, decimal *number)
{
    return value_is(node, VALUE_NUMBER) && decimal_parse(value_span(node), number);
}

static inline const value *value_item(const value *list, size_t index)
{
    return &list->children[index];
}

/* Like value_item(), for a loop over a whole list. A long list does not fit the cache, so this
 * starts to fetch the members of a later item, and the source text of a nearer one. */
static inline const value *value_item_in_turn(const value *list, size_t index)
{
    enum { FAR = 16, NEAR = 8, LINE = 64 };
    const value *item = value_item(list, index);
    if (index + FAR < value_length(list) && item[NEAR].kind == VALUE_OBJECT && item[NEAR].length) {
        uintptr_t members = (uintptr_t)item[FAR].children;
        uintptr_t text = (uintptr_t)item[NEAR].children[1].bytes;
        /* These run past their objects, which a prefetch may do but pointer arithmetic may not. */
        for (uintptr_t line = 0; line < 4; line++) {
            /* NOLINTBEGIN(performance-no-int-to-ptr) */
            __builtin_prefetch((const void *)(members + line * LINE));
            __builtin_prefetch((const void *)(text + line * LINE));
            /* NOLINTEND(performance-no-int-to-ptr) */
        }
    }
    return item;
}

/* The key of the member at `index`. Objects with the same keys may share them, and then only the
 * first has their true offsets. */
static inline const value *value_key_at(const value *object, size_t index)
{
    return value_item(&object->children[0], index);
}

static inline const value *value_member_at(const value *object, size_t index)
{
    return &object->children[1 + index];
}

/* An item of a list, or a member of an object. */
static inline const value *value_child_at(const value *holder, size_t index)
{
    return &holder->children[index + (holder->kind == VALUE_OBJECT)];
}

/* The member under `key`, which must point to one of the object's own keys. */
static inline const value *value_under_key(const value *object, const value *key)
{
    return value_member_at(object, (size_t)(key - value_key_at(object, 0)));
}

/* A larger object's keys are followed in memory by pointers to them, sorted. */
enum { MOST_UNINDEXED_MEMBERS = 32 };

const value *value_get_indexed(const value *object, span key);

/* The member under `key`. NULL unless `node` is an object with that key. */
static inline const value *value_get(const value *node, span key)
{
    if (!value_is(node, VALUE_OBJECT))
        return NULL;
    if (value_length(node) > MOST_UNINDEXED_MEMBERS)
        return value_get_indexed(node, key);
    for (size_t i = 0; i < value_length(node); i++)
        if (span_equals(value_span(value_key_at(node, i)), key))
            return value_member_at(node, i);
    return NULL;
}

static inline bool value_is_text(const value *node, const char *text)
{
    return value_is(node, VALUE_TEXT) && span_is(value_span(node), text);
}

/* Whether a value is absent, null, blank text, or a list or object with nothing in it. */
bool value_is_empty(const value *node);

/* Whether any text or key in `node`, which may be NULL, holds `part`, which must not be empty. */
bool value_mentions(const value *node, span part);

/* Reads a number of plain digits, at most 18 of them. */
bool value_to_count(const value *node, size_t *count);

/* Give `node`, whose offset is set, a copy in `pool` of the `count` values that a reader has
 * gathered. They return false when memory runs out. */
bool value_fill_list(value *node, const value *items, size_t count, arena *pool);
bool value_fill_object(value *node, const value *keys_and_values, size_t count, arena *pool);

/* Whether gathered members have the keys of `object`, and if so, filling `node` so that it shares
 * the keys of that `model`. Most objects in a large document have the keys of an earlier one, and
 * sharing them nearly halves the tree and keeps the keys in the cache. */
bool value_has_keys(const value *object, const value *keys_and_values, size_t count);
bool value_fill_object_like(value *node, const value *keys_and_values, const value *model,
                            arena *pool);

typedef struct {
    const value *first, *second;
} repeated_key;

/* Finds a key that an object has twice: the repeat that comes earliest in the source, or two
 * NULLs. */
repeated_key value_find_repeated_key(const value *object);

/* Sorts pointers to keys, as the index of a large object is sorted. */
void value_sort_keys(const value **keys, size_t count);
