/* The view of a tree that a plugin gets. A vetbox_value is the gate's own `value` under another
 * name. */
#include "api/handles.h"

static vetbox_kind kind_of(const value *node)
{
    static const vetbox_kind kinds[] = {
        [VALUE_NULL] = VETBOX_KIND_NULL,     [VALUE_FALSE] = VETBOX_KIND_FALSE,
        [VALUE_TRUE] = VETBOX_KIND_TRUE,     [VALUE_NUMBER] = VETBOX_KIND_NUMBER,
        [VALUE_TEXT] = VETBOX_KIND_TEXT,     [VALUE_LIST] = VETBOX_KIND_LIST,
        [VALUE_OBJECT] = VETBOX_KIND_OBJECT,
    };
    return node ? kinds[node->kind] : VETBOX_KIND_ABSENT;
}

static const value *inner(const vetbox_value *node)
{
    return (const value *)node;
}

vetbox_kind vetbox_value_get_kind(const vetbox_value *node)
{
    return kind_of(inner(node));
}

const char *vetbox_value_get_text(const vetbox_value *node, size_t *length)
{
    bool has_text = value_is(inner(node), VALUE_TEXT) || value_is(inner(node), VALUE_NUMBER);
    *length = has_text ? value_length(inner(node)) : 0;
    return has_text ? inner(node)->bytes : NULL;
}

const vetbox_value *vetbox_value_get_item(const vetbox_value *node, size_t index)
{
    const value *whole = inner(node);
    if (!whole || !value_is_container(whole) || index >= value_length(whole))
        return NULL;
    return api_value(value_child_at(whole, index));
}

const vetbox_value *vetbox_value_get_key(const vetbox_value *node, size_t index)
{
    bool exists = value_is(inner(node), VALUE_OBJECT) && index < value_length(inner(node));
    return exists ? api_value(value_key_at(inner(node), index)) : NULL;
}

const vetbox_value *vetbox_value_get_member(const vetbox_value *node, const char *key)
{
    return api_value(value_get(inner(node), span_of(key)));
}
