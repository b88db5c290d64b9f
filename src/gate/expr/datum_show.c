/* The words for a datum in a message. */
#include "gate/expr/datum.h"

#include "model/show.h"

#include <stdio.h>

static shown show_duration(nanosecond_count duration)
{
    shown result;
    decimal seconds = decimal_trimmed((decimal){duration, -9});
    snprintf(result.text, sizeof result.text, "%.40ss", decimal_show(seconds).text);
    return result;
}

shown datum_show_bare(const datum *item)
{
    switch (item->kind) {
    case DATUM_FLAG:
        return item->flag ? (shown){"true"} : (shown){"false"};
    case DATUM_NUMBER:
        return decimal_show(item->number);
    case DATUM_TEXT:
        return text_show(item->text);
    case DATUM_DATE:
        return instant_show(datum_instant(item));
    case DATUM_DURATION:
        return show_duration(item->duration);
    case DATUM_LIST:
        return item->count ? (shown){"[...]"} : (shown){"[]"};
    case DATUM_OBJECT:
        return item->count ? (shown){"{...}"} : (shown){"{}"};
    default:
        return (shown){"null"};
    }
}

shown datum_show(const datum *item)
{
    return item->kind == DATUM_TEXT ? text_quote(item->text) : datum_show_bare(item);
}

const char *datum_kind_name(datum_kind kind)
{
    static const char *const names[] = {
        [DATUM_NULL] = "null",   [DATUM_FLAG] = "true or false", [DATUM_NUMBER] = "a number",
        [DATUM_TEXT] = "text",   [DATUM_DATE] = "a date",        [DATUM_DURATION] = "a duration",
        [DATUM_LIST] = "a list", [DATUM_OBJECT] = "an object",
    };
    return names[kind];
}

shown datum_describe(const datum *item)
{
    if (item->kind == DATUM_NULL || item->kind == DATUM_FLAG)
        return datum_show(item);
    if (item->kind == DATUM_TEXT) {
        value text = value_make(VALUE_TEXT, item->text.bytes, item->text.length, 0);
        return value_describe(&text);
    }
    shown result;
    if (datum_is_container(item))
        snprintf(result.text, sizeof result.text, "%s", datum_kind_name(item->kind));
    else
        snprintf(result.text, sizeof result.text, "%s (%.100s)", datum_kind_name(item->kind),
                 datum_show(item).text);
    return result;
}

void datum_add_shown(buffer *out, const datum *item)
{
    if (item->kind != DATUM_LIST) {
        buffer_add_string(out, datum_show(item).text);
        return;
    }
    listing items = {.out = out, .separator = ", "};
    buffer_add_byte(out, '[');
    for (size_t i = 0; i < item->count && listing_next(&items); i++)
        buffer_add_string(out, item->node ? value_show(value_item(item->node, i)).text
                                          : datum_show(&item->parts[i]).text);
    items.count = item->count;
    listing_finish(&items);
    buffer_add_byte(out, ']');
}
