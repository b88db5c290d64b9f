#include "gate/report/markup.h"

#include "base/pieces.h"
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

/* Spaces of no width, joiners, the soft hyphen, and tags, which can spell out a hidden message. */
static bool is_invisible(int32_t c)
{
    return c == 0xad || (c >= 0x200b && c <= 0x200d) || (c >= 0x2060 && c <= 0x2064) ||
           c == 0xfeff || (c >= 0xe0000 && c <= 0xe007f);
}

void markup_add_code(buffer *out, span text)
{
    enum { MOST_MARKS = 20 };
    span rest = text;
    for (size_t count = 0, marks = 0;
         rest.length && count < LIMIT_SHOWN_LINE_CHARACTERS && marks < MOST_MARKS; count++) {
        int32_t c = 0;
        size_t length = text_decode(rest, &c);
        span character = {rest.bytes, length ? length : 1};
        bool is_marked = length && c != '\t' && (text_is_unsafe(c) || is_invisible(c));
        if (is_marked)
            buffer_printf(out, "<mark>U+%04X</mark>", (unsigned)c);
        else
            (length && c == '\t' ? buffer_add : markup_add)(out, character);
        marks += is_marked;
        rest = span_after(rest, character.length);
    }
    if (rest.length) {
        buffer_add_string(out, "<mark>&hellip; ");
        markup_add_count(out, text_character_count(rest), "more character");
        buffer_add_string(out, "</mark>");
    }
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
