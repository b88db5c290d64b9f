#include "base/text.h"

#include "base/pieces.h"

#include <stdio.h>
#include <utf8proc.h>

enum { LONGEST_ESCAPE = 6, REPLACEMENT_CHARACTER = 0xfffd };

size_t text_decode(span text, int32_t *code_point)
{
    if (text.length && (unsigned char)text.bytes[0] < 0x80) {
        *code_point = (unsigned char)text.bytes[0];
        return 1;
    }
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text.bytes,
                                               (utf8proc_ssize_t)text.length, code_point);
    return length > 0 ? (size_t)length : 0;
}

bool text_encode(buffer *out, int64_t code_point)
{
    if (code_point < 0 || code_point > INT32_MAX || !utf8proc_codepoint_valid((int32_t)code_point))
        return false;
    utf8proc_uint8_t bytes[4];
    utf8proc_ssize_t length = utf8proc_encode_char((int32_t)code_point, bytes);
    buffer_add(out, (span){(const char *)bytes, (size_t)length});
    return true;
}

/* How many leading bytes are ASCII. */
static size_t ascii_length(span text)
{
    enum { STRIDE = 4 * sizeof(uint64_t) };
    uint64_t words[4];
    size_t length = 0;
    for (; text.length - length >= STRIDE; length += STRIDE) {
        memcpy(words, text.bytes + length, sizeof words);
        if ((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080U)
            break;
    }
    while (length < text.length && (unsigned char)text.bytes[length] < 0x80)
        length++;
    return length;
}

size_t text_valid_length(span text)
{
    span rest = text;
    for (size_t step = 1; rest.length && step; rest = span_after(rest, step)) {
        int32_t code_point;
        step = (unsigned char)rest.bytes[0] < 0x80 ? ascii_length(rest)
                                                   : text_decode(rest, &code_point);
    }
    return text.length - rest.length;
}

size_t text_character_count(span text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += !text_is_continuation(text.bytes[i]);
    return count;
}

span text_prefix(span text, size_t count)
{
    for (size_t i = 0; i < text.length; i++)
        if (!text_is_continuation(text.bytes[i]) && count-- == 0)
            return (span){text.bytes, i};
    return text;
}

/* Takes one character, or one stray byte, which counts as U+FFFD. */
static int32_t take_character(span *text)
{
    int32_t code_point;
    size_t length = text_decode(*text, &code_point);
    *text = span_after(*text, length ? length : 1);
    return length ? code_point : REPLACEMENT_CHARACTER;
}

/* White space, and the zero-width characters that look like nothing at all. The list is spelt out
 * so that a verdict does not depend on the version of a Unicode table. */
static bool is_invisible(int32_t c)
{
    return (c >= '\t' && c <= '\r') || (c >= 0x1c && c <= ' ') || c == 0x85 || c == 0xa0 ||
           c == 0x1680 || (c >= 0x2000 && c <= 0x200f) || (c >= 0x2028 && c <= 0x202f) ||
           c == 0x205f || c == 0x2060 || c == 0x3000 || c == 0xfeff;
}

bool text_is_blank(span text)
{
    while (text.length)
        if (!is_invisible(take_character(&text)))
            return false;
    return true;
}

span text_trimmed(span text)
{
    span kept = {text.bytes, 0};
    while (text.length) {
        const char *start = text.bytes;
        if (!is_invisible(take_character(&text)))
            kept = span_between(kept.length ? kept.bytes : start, text.bytes);
    }
    return kept;
}

span text_on_one_line(span text, char *room, size_t size)
{
    size_t length = 0;
    for (size_t i = 0; i < text.length && length < size; i++) {
        bool is_space = ascii_is_space(text.bytes[i]);
        if (!is_space || (length && room[length - 1] != ' '))
            room[length++] = (char)(is_space ? ' ' : text.bytes[i]);
    }
    return (span){room, length};
}

void text_add_letters(buffer *out, span text)
{
    while (text.length) {
        int32_t c = take_character(&text);
        bool is_mark =
            (c > 0 && c < 0x80 && strchr(".,;:!-_()", c)) || (c >= 0x2010 && c <= 0x2015);
        if (c == 0xb2 || c == 0xb3)
            buffer_add_byte(out, c == 0xb2 ? '2' : '3');
        else if (!is_invisible(c) && (!is_mark || (text.length && ascii_is_digit(text.bytes[0]))))
            text_encode(out, utf8proc_tolower(c));
    }
}

void text_add_folded(buffer *out, span text)
{
    while (text.length) {
        int32_t c = take_character(&text);
        bool is_hyphen = c == '-' || c == '_' || (c >= 0x2010 && c <= 0x2015);
        if (!is_hyphen && !is_invisible(c))
            text_encode(out, utf8proc_tolower(c));
    }
}

bool text_is_unsafe(int32_t c)
{
    return c < ' ' || (c >= 0x7f && c <= 0x9f) || c == 0x61c || c == 0x200e || c == 0x200f ||
           (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

/* Takes one character from `text`. Returns it, or its escape, which is written to `spare`. */
static span take_escaped(span *text, char spare[static LONGEST_ESCAPE + 1])
{
    int32_t c;
    span character = {text->bytes, text_decode(*text, &c)};
    *text = span_after(*text, character.length ? character.length : 1);
    if (character.length == 0)
        snprintf(spare, LONGEST_ESCAPE + 1, "\\x%02x", (unsigned char)character.bytes[0]);
    else if (!text_is_unsafe(c))
        return character;
    else if (c == '\n' || c == '\r')
        return c == '\n' ? SPAN("\\n") : SPAN("\\r");
    else if (c == '\t')
        return SPAN("\\t");
    else
        snprintf(spare, LONGEST_ESCAPE + 1, "\\u%04x", (uint16_t)c);
    return span_of(spare);
}

void text_add_escaped(buffer *out, span text)
{
    while (text.length) {
        size_t plain = 0;
        while (plain < text.length && text.bytes[plain] >= ' ' && text.bytes[plain] <= '~')
            plain++;
        buffer_add(out, (span){text.bytes, plain});
        text = span_after(text, plain);
        char spare[LONGEST_ESCAPE + 1];
        if (text.length)
            buffer_add(out, take_escaped(&text, spare));
    }
}

static char *put(char *at, span piece)
{
    memcpy(at, piece.bytes, piece.length);
    return at + piece.length;
}

static shown show_between(span text, span quote)
{
    shown result;
    char *at = put(result.text, quote);
    for (size_t count = 0; text.length && count < LIMIT_SHOWN_CHARACTERS; count++) {
        char spare[LONGEST_ESCAPE + 1];
        at = put(at, take_escaped(&text, spare));
    }
    if (text.length)
        at = put(at, SPAN("..."));
    *put(at, quote) = '\0';
    return result;
}

shown text_show(span text)
{
    return show_between(text, SPAN(""));
}

shown text_quote(span text)
{
    return show_between(text, SPAN("'"));
}

void text_add_valid(buffer *out, span text)
{
    if (text_valid_length(text) == text.length)
        buffer_add(out, text);
    else
        text_add_escaped(out, text);
}
