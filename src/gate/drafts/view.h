/* What scheduled.c and priced.c share for copying a draft with its `computed` members. */
#pragma once

#include "formats/builder.h"

#define COMPUTED "computed"

/* The list under `key`, or an empty one. */
static inline const value *view_list(const value *node, span key)
{
    static const value none = {.kind = VALUE_LIST};
    const value *found = value_get(node, key);
    return value_is(found, VALUE_LIST) ? found : &none;
}

/* Opens a copy of `node` without the members named in `except`, which ends with NULL. What is no
 * object is copied as an empty one. */
static inline size_t view_open_copy(tree_builder *out, const value *node, const char *const *except)
{
    size_t mark = builder_open(out);
    out->offset = node->offset;
    if (node->kind == VALUE_OBJECT)
        builder_put_members(out, node, except);
    return mark;
}

/* Closes the object `computed`, and then the copy that holds it. */
static inline value view_close_copy(tree_builder *out, const value *node, size_t copy_mark,
                                    size_t computed_mark)
{
    out->offset = node->offset;
    builder_put(out, SPAN(COMPUTED), builder_close_object(out, computed_mark));
    return builder_close_object(out, copy_mark);
}
