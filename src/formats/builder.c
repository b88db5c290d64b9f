#include "formats/builder.h"

static value give_up(tree_builder *out)
{
    out->failed = true;
    return builder_null(out);
}

value builder_spelt(tree_builder *out, value_kind kind)
{
    span spelt = buffer_span(&out->spelling);
    const char *copy = out->spelling.failed ? NULL : arena_string(out->pool, spelt);
    buffer_clear(&out->spelling);
    return copy ? value_make(kind, copy, spelt.length, out->offset) : give_up(out);
}

value builder_count(tree_builder *out, size_t count)
{
    if (count < 10)
        return value_make(VALUE_NUMBER, &"0123456789"[count], 1, out->offset);
    buffer_add_count(&out->spelling, count);
    return builder_spelt(out, VALUE_NUMBER);
}

/* Takes what was added since `mark`. It stays readable until the next child is added. */
static const value *take_children(tree_builder *out, size_t mark, size_t *count)
{
    *count = (out->gathered.length - mark) / sizeof(value);
    out->gathered.length = mark;
    return *count ? (const value *)(out->gathered.bytes + mark) : NULL;
}

value builder_close_list(tree_builder *out, size_t mark)
{
    size_t count;
    const value *items = take_children(out, mark, &count);
    value list = value_make(VALUE_LIST, NULL, 0, out->offset);
    return !out->gathered.failed && value_fill_list(&list, items, count, out->pool) ? list
                                                                                    : give_up(out);
}

value builder_close_object(tree_builder *out, size_t mark)
{
    size_t count;
    const value *members = take_children(out, mark, &count);
    value object = value_make(VALUE_OBJECT, NULL, 0, out->offset);
    value *recent = &out->recent_objects[count / 2 % COUNT_OF(out->recent_objects)];
    bool filled =
        !out->gathered.failed && (value_has_keys(recent, members, count)
                                      ? value_fill_object_like(&object, members, recent, out->pool)
                                      : value_fill_object(&object, members, count, out->pool));
    if (!filled)
        return give_up(out);
    *recent = object;
    return object;
}

void builder_put_members(tree_builder *out, const value *object, const char *const *except)
{
    for (size_t i = 0; i < value_length(object); i++) {
        span key = value_span(value_key_at(object, i));
        const char *const *excepted = except;
        while (*excepted && !span_is(key, *excepted))
            excepted++;
        if (!*excepted)
            builder_put(out, key, *value_member_at(object, i));
    }
}

bool builder_finish(tree_builder *out, fault *error)
{
    bool failed = out->failed || out->gathered.failed || out->spelling.failed;
    buffer_free(&out->gathered);
    buffer_free(&out->spelling);
    return !failed || fault_out_of_memory(error);
}
