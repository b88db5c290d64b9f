/* The ids of a document's items. Ids compare as text, so 1, 1.0 and "1" are one id. */
#pragma once

#include "base/buffer.h"
#include "base/hash_map.h"
#include "model/value.h"

/* A map from ids. Set `work`, and start `by_text` with hash_map_init(). */
typedef struct {
    hash_map by_text;
    buffer *work; /* scratch space, which fails when memory runs out */
} id_index;

/* Whether a value can be an id: anything but null, a list or an object. */
static inline bool value_is_id(const value *node)
{
    return !value_is_absent_or_null(node) && !value_is_container(node);
}

/* The id that a link names. A link is an id, or an object that holds one with its type and lag. */
static inline const value *link_id(const value *link)
{
    return value_is(link, VALUE_OBJECT) ? value_get(link, SPAN("id")) : link;
}

/* What people know an item of a list by: its `id` or `code`, and its `name`, `title` or
 * `description`. Each is NULL if the item, which may be NULL, has none. */
const value *item_id(const value *item);
const value *item_name(const value *item);

/* As much of an id or a name as a report lists, as it is written. It is empty for anything else. */
span id_excerpt(const value *id);

/* The text of an id. It may lie in `work`. */
span id_text(const value *id, buffer *work);

/* The same for a label such as a status, which people spell freely; see text_add_folded(). */
span label_text(const value *label, buffer *work);

/* As hash_map_get() and hash_map_slot(). Looking up what is no id finds nothing. */
const void *id_index_get(const id_index *index, const value *id);
const void **id_index_slot(id_index *index, const value *id);
