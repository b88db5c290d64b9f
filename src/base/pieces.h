/* Taking text apart from its front. Each span_take function shortens `*text` by what it takes. */
#pragma once

#include "base/span.h"

#include <stdint.h>

static inline span span_after(span text, size_t count)
{
    return (span){text.bytes + count, text.length - count};
}

/* The first byte, or NUL if the text is empty. */
static inline char span_first(span text)
{
    return (char)(text.length ? text.bytes[0] : '\0');
}

/* Takes `prefix` if the text starts with it, and says whether it did. */
static inline bool span_take(span *text, const char *prefix)
{
    bool found = span_starts_with(*text, span_of(prefix));
    if (found)
        *text = span_after(*text, strlen(prefix));
    return found;
}

static inline span span_take_while(span *text, bool (*belongs)(char))
{
    span taken = {text->bytes, 0};
    while (taken.length < text->length && belongs(text->bytes[taken.length]))
        taken.length++;
    *text = span_after(*text, taken.length);
    return taken;
}

/* Takes what comes before the first `separator`, which is dropped. If there is none it takes
 * all. */
static inline span span_take_until(span *text, char separator)
{
    const char *found = text->length ? memchr(text->bytes, separator, text->length) : NULL;
    span taken = found ? span_between(text->bytes, found) : *text;
    *text = span_after(*text, taken.length + (found != NULL));
    return taken;
}

/* Takes a run of digits, and returns false unless there are one to nine of them. */
static inline bool span_take_number(span *text, int64_t *number)
{
    span digits = span_take_while(text, ascii_is_digit);
    bool fits = digits.length >= 1 && digits.length <= 9;
    *number = fits ? ascii_fixed_number(digits.bytes, (int)digits.length, 10) : 0;
    return fits;
}

static inline bool ascii_is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline bool ascii_is_plain_space(char c)
{
    return c == ' ';
}

static inline span span_trimmed(span text)
{
    span_take_while(&text, ascii_is_space);
    while (text.length && ascii_is_space(text.bytes[text.length - 1]))
        text.length--;
    return text;
}

/* The bytes before the first LF or CR. Each search is kept short, or a file with only one kind of
 * line end would be searched to its end for every line. */
static inline size_t span_line_length(span text)
{
    enum { STEP = 1024 };
    for (size_t at = 0; at < text.length; at += STEP) {
        size_t length = text.length - at < STEP ? text.length - at : STEP;
        const char *feed = memchr(text.bytes + at, '\n', length);
        const char *end =
            memchr(text.bytes + at, '\r', feed ? (size_t)(feed - text.bytes) - at : length);
        if (end || feed)
            return (size_t)((end ? end : feed) - text.bytes);
    }
    return text.length;
}

/* Takes a line, and drops its LF, CRLF or CR. */
static inline span span_take_line(span *text)
{
    span line = {text->bytes, span_line_length(*text)};
    *text = span_after(*text, line.length);
    span_take(text, "\r");
    span_take(text, "\n");
    return line;
}

/* Takes a line where only `line_end` ends one, and drops a CR before that. */
static inline span span_take_line_at(span *text, char line_end)
{
    span line = span_take_until(text, line_end);
    line.length -= line.length && line.bytes[line.length - 1] == '\r';
    return line;
}

/* Whether `text` is one of `words`, which have single spaces between them. */
static inline bool span_is_among(span text, const char *words)
{
    for (span rest = span_of(words); rest.length;)
        if (span_equals(text, span_take_until(&rest, ' ')))
            return true;
    return false;
}

static inline bool span_is_among_ignoring_case(span text, const char *words)
{
    for (span rest = span_of(words); rest.length;)
        if (span_equals_ignoring_case(text, span_take_until(&rest, ' ')))
            return true;
    return false;
}

/* Whether `part`, which must not be empty, stands anywhere in `text`. */
static inline bool span_holds(span text, span part)
{
    return text.length && memmem(text.bytes, text.length, part.bytes, part.length);
}
