#include "gate/report/markup.h"

#include "base/text.h"

static const char *entity_of(int32_t code_point)
{
    switch (code_point) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    /* XML has no way to hold these two. */
    case 0xfffe:
    case 0xffff:
        return "&#xfffd;";
    default:
        return NULL;
    }
}

void markup_add(buffer *out, span text)
{
    if (!text.length)
        return;
    const char *end = text.bytes + text.length;
    const char *unwritten = text.bytes;
    for (const char *at = text.bytes; at < end; at++) {
        int32_t code_point = (unsigned char)*at;
        size_t length = code_point == 0xef ? text_decode(span_between(at, end), &code_point) : 1;
        const char *entity = length ? entity_of(code_point) : NULL;
        if (entity) {
            text_add_escaped(out, span_between(unwritten, at));
            buffer_add_string(out, entity);
            unwritten = at + length;
        }
    }
    text_add_escaped(out, span_between(unwritten, end));
}

void markup_wrap(buffer *out, const char *before, span text, const char *after)
{
    if (!text.length)
        return;
    buffer_add_string(out, before);
    markup_add(out, text);
    buffer_add_string(out, after);
}

void markup_add_number(buffer *out, size_t count)
{
    if (count >= 1000)
        markup_add_number(out, count / 1000);
    buffer_printf(out, count >= 1000 ? ",%03zu" : "%zu", count % 1000);
}

void markup_add_count(buffer *out, size_t count, const char *noun)
{
    markup_add_number(out, count);
    buffer_printf(out, " %s%s", noun, count == 1 ? "" : "s");
}
