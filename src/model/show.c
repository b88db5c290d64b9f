#include "model/show.h"

#include "base/pieces.h"

#include <stdio.h>

shown value_show_bare(const value *node)
{
    if (!node)
        return (shown){"?"};
    switch ((value_kind)node->kind) {
    case VALUE_NULL:
        return (shown){"null"};
    case VALUE_FALSE:
        return (shown){"false"};
    case VALUE_TRUE:
        return (shown){"true"};
    case VALUE_LIST:
        return value_length(node) ? (shown){"[...]"} : (shown){"[]"};
    case VALUE_OBJECT:
        return value_length(node) ? (shown){"{...}"} : (shown){"{}"};
    default:
        return text_show(value_span(node));
    }
}

shown value_show(const value *node)
{
    return value_is(node, VALUE_TEXT) ? text_quote(value_span(node)) : value_show_bare(node);
}

const char *value_kind_name(const value *node)
{
    static const char *const names[] = {
        [VALUE_NULL] = "null",        [VALUE_FALSE] = "false", [VALUE_TRUE] = "true",
        [VALUE_NUMBER] = "a number",  [VALUE_TEXT] = "text",   [VALUE_LIST] = "a list",
        [VALUE_OBJECT] = "an object",
    };
    return node ? names[node->kind] : "missing";
}

shown value_describe(const value *node)
{
    enum { EXCERPT_CHARACTERS = 40 };
    shown result;
    if (!value_is(node, VALUE_TEXT) && !value_is(node, VALUE_NUMBER)) {
        snprintf(result.text, sizeof result.text, "%s", value_kind_name(node));
        return result;
    }
    span excerpt = text_prefix(value_span(node), EXCERPT_CHARACTERS);
    snprintf(result.text, sizeof result.text, "%s (%.*s%s)", value_kind_name(node),
             EXCERPT_CHARACTERS * 6 + 2,
             node->kind == VALUE_TEXT ? text_quote(excerpt).text : text_show(excerpt).text,
             excerpt.length < value_length(node) ? "..." : "");
    return result;
}

bool listing_next(listing *list)
{
    if (++list->count > LIMIT_SHOWN_OFFENDERS)
        return false;
    if (list->count > 1)
        buffer_add_string(list->out, list->separator);
    return true;
}

void listing_finish(listing *list)
{
    if (list->count > LIMIT_SHOWN_OFFENDERS)
        buffer_printf(list->out, " and %zu more", list->count - LIMIT_SHOWN_OFFENDERS);
}

bool listing_was_cut(span message)
{
    for (; message.length; message = span_after(message, 1)) {
        span rest = message;
        if (span_take(&rest, " and ") && span_take_while(&rest, ascii_is_digit).length &&
            span_take(&rest, " more"))
            return true;
    }
    return false;
}
