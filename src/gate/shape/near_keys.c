#include "gate/shape/near_keys.h"

#include "base/pieces.h"
#include "base/suggest.h"

static bool is_separator(char c)
{
    return c == '_' || c == '-' || c == '.' || ascii_is_space(c);
}

static bool is_in_word(char c)
{
    return !is_separator(c);
}

bool has_same_letters(span a, span b)
{
    for (;; a = span_after(a, 1), b = span_after(b, 1)) {
        span_take_while(&a, is_separator);
        span_take_while(&b, is_separator);
        if (!a.length || !b.length || ascii_lower(a.bytes[0]) != ascii_lower(b.bytes[0]))
            return !a.length && !b.length;
    }
}

static bool has_word(span name, span word)
{
    while (name.length) {
        span_take_while(&name, is_separator);
        span next = span_take_while(&name, is_in_word);
        if (next.length && span_equals_ignoring_case(next, word))
            return true;
    }
    return false;
}

nearness key_nearness(span typed, const shape_field *field)
{
    if (typed.length > LIMIT_SHOWN_KEY_CHARACTERS)
        return NEAR_NOT;
    bool is_named = has_same_letters(typed, field->key);
    for (size_t i = 0; !is_named && field->also && i < value_length(field->also); i++)
        is_named = has_same_letters(typed, value_span(value_item(field->also, i)));
    if (is_named)
        return NEAR_BY_NAME;
    /* In a short key, two slips can make another word, as lead_days is beside lag_days. */
    if (edit_distance(typed, field->key) <= (field->key.length > 11 ? 2U : 1U))
        return NEAR_BY_SPELLING;
    return has_word(typed, field->key) || has_word(field->key, typed) ? NEAR_BY_WORD : NEAR_NOT;
}
