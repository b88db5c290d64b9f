#include "gate/schedule/task_mentions.h"

#include "base/pieces.h"

/* A type or a lag is looked for only this far into a piece of text. */
enum { LONGEST_ID = 64 };

static span folded_name(const task_mentions *known, span name)
{
    value text = value_make(VALUE_TEXT, name.bytes, name.length, 0);
    return label_text(&text, known->ids->last.work);
}

static bool gather_names(task_mentions *known)
{
    if (!hash_map_init(&known->names, known->pool, 0))
        return false;
    for (size_t i = 0; i < value_length(known->tasks); i++) {
        const value *name = value_get(value_item(known->tasks, i), SPAN("name"));
        if (!value_is(name, VALUE_TEXT))
            continue;
        const void **slot = hash_map_slot(&known->names, folded_name(known, value_span(name)));
        if (!slot)
            return false;
        *slot = name;
    }
    return true;
}

static bool is_id_or_name(task_mentions *known, span text)
{
    if (hash_map_get(&known->ids->last.by_text, text))
        return true;
    if (!known->has_names)
        known->is_out_of_memory = !gather_names(known);
    known->has_names = true;
    span name = folded_name(known, text);
    return !known->is_out_of_memory && name.length && hash_map_get(&known->names, name);
}

static bool starts_type_or_lag(span text)
{
    return span_first(text) == '+' || (span_is_among(text_prefix(text, 2), "FS SS FF SF") &&
                                       !ascii_is_letter(span_first(span_after(text, 2))));
}

static span without_last_marks(span text)
{
    while (text.length && strchr(" ([:-", text.bytes[text.length - 1]))
        text.length--;
    return text;
}

static bool is_link(task_mentions *known, span piece)
{
    for (size_t at = 1; at < piece.length && at <= LONGEST_ID; at++)
        if (starts_type_or_lag(span_after(piece, at)) &&
            is_id_or_name(known, without_last_marks((span){piece.bytes, at})))
            return true;
    return is_id_or_name(known, piece);
}

static bool text_mentions_task(task_mentions *known, span text)
{
    for (span rest = text; rest.length;)
        for (span part = span_take_until(&rest, ','); part.length;)
            if (is_link(known, span_trimmed(span_take_until(&part, ';'))))
                return true;
    return is_id_or_name(known, text);
}

bool mentions_task(task_mentions *known, const value *node)
{
    if (node->kind == VALUE_TEXT)
        return text_mentions_task(known, value_span(node));
    for (size_t i = 0; node->kind == VALUE_OBJECT && i < value_length(node); i++)
        if (is_id_or_name(known, value_span(value_key_at(node, i))))
            return true;
    return task_index_find(known->ids, node) != NULL;
}
