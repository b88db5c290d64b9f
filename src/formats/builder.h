/* Builds a tree for code that parses none, such as the reader of a sheet. Open a list or an object,
 * add its children, and close it to get its value. Running out of memory sets `failed`, which stays
 * set, so a caller can build freely and check once. */
#pragma once

#include "base/error.h"
#include "model/value.h"

/* The builder. Set `pool`, and end with builder_finish(). */
typedef struct {
    arena *pool;
    size_t offset; /* of each value that is made */
    bool failed;
    buffer gathered;          /* the children of every list and object that is still open */
    buffer spelling;          /* see builder_spelt() */
    value recent_objects[32]; /* by their count of members, to share keys with */
} tree_builder;

/* Starts a list or an object, and returns the mark that closing it takes. */
static inline size_t builder_open(const tree_builder *out)
{
    return out->gathered.length;
}

static inline void builder_add(tree_builder *out, value item)
{
    buffer_add(&out->gathered, (span){(const char *)&item, sizeof item});
}

/* Makes a text, which borrows its bytes. */
static inline value builder_text(const tree_builder *out, span text)
{
    return value_make(VALUE_TEXT, text.bytes, text.length, out->offset);
}

/* Adds a member to the open object. The keys of one object must differ. */
static inline void builder_put(tree_builder *out, span key, value member)
{
    builder_add(out, builder_text(out, key));
    builder_add(out, member);
}

static inline value builder_flag(const tree_builder *out, bool flag)
{
    return value_make(flag ? VALUE_TRUE : VALUE_FALSE, NULL, 0, out->offset);
}

static inline value builder_null(const tree_builder *out)
{
    return value_make(VALUE_NULL, NULL, 0, out->offset);
}

/* Makes a number or text of what was added to `spelling`, and clears that. */
value builder_spelt(tree_builder *out, value_kind kind);

value builder_count(tree_builder *out, size_t count);

value builder_close_list(tree_builder *out, size_t mark);
value builder_close_object(tree_builder *out, size_t mark);

/* Adds a member of `object` for each of its keys that is not in `except`, which ends with NULL. */
void builder_put_members(tree_builder *out, const value *object, const char *const *except);

/* Frees the builder's own memory. Returns false, and sets `error`, if memory ran out at any
 * time. */
bool builder_finish(tree_builder *out, fault *error);
