#include "model/id.h"

#include "base/decimal.h"

span id_text(const value *id, buffer *work)
{
    if (id->kind == VALUE_TEXT)
        return value_span(id);
    if (id->kind != VALUE_NUMBER)
        return id->kind == VALUE_TRUE ? SPAN("true") : SPAN("false");
    buffer_clear(work);
    decimal_add_canonical(work, value_span(id));
    return buffer_span(work);
}

span label_text(const value *label, buffer *work)
{
    if (label->kind != VALUE_TEXT)
        return id_text(label, work);
    buffer_clear(work);
    text_add_folded(work, value_span(label));
    return buffer_span(work);
}

const void *id_index_get(const id_index *index, const value *id)
{
    return value_is_id(id) ? hash_map_get(&index->by_text, id_text(id, index->work)) : NULL;
}

const void **id_index_slot(id_index *index, const value *id)
{
    return hash_map_slot(&index->by_text, id_text(id, index->work));
}

const value *item_id(const value *item)
{
    const value *id = value_get(item, SPAN("id"));
    if (!value_is_id(id))
        id = value_get(item, SPAN("code"));
    return value_is_id(id) ? id : NULL;
}

const value *item_name(const value *item)
{
    static const char *const keys[] = {"name", "title", "description"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const value *name = value_get(item, span_of(keys[i]));
        if (value_is(name, VALUE_TEXT) && !value_is_empty(name))
            return name;
    }
    return NULL;
}

span id_excerpt(const value *id)
{
    bool has_text = value_is(id, VALUE_TEXT) || value_is(id, VALUE_NUMBER);
    return has_text ? text_prefix(value_span(id), LIMIT_SHOWN_KEY_CHARACTERS) : SPAN("");
}
