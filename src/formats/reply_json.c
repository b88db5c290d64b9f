#include "formats/reply_json.h"

#include "base/pieces.h"
#include "formats/json_string.h"

/* White space, or the > with which each line of a quotation starts. */
static bool is_gap(char c)
{
    return ascii_is_space(c) || c == '>';
}

static bool is_in_name(char c)
{
    return ascii_is_in_name(c) || c == '-' || c == '$';
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static bool starts_with_quote(span text)
{
    return is_one_of(span_first(text), "\"'") || span_take(&text, "\\\"") ||
           span_take(&text, "\xe2\x80\x9c");
}

/* Takes a gap, and says whether what stood before it was the last thing on its line. */
static bool take_gap(span *text)
{
    span gap = span_take_while(text, is_gap);
    return text->length == 0 || span_line_length(gap) < gap.length;
}

static json_opening opening_after_brace(span text)
{
    bool ends_line = take_gap(&text);
    if (starts_with_quote(text))
        return OPENS_OBJECT;
    if (ends_line || is_one_of(span_first(text), "}/"))
        return OPENS_LOOSE_OBJECT;
    span_take_while(&text, is_in_name);
    return take_gap(&text) || text.bytes[0] == ':' ? OPENS_LOOSE_OBJECT : OPENS_NOTHING;
}

static json_opening opening_after_bracket(span text)
{
    bool ends_line = take_gap(&text);
    if (span_take(&text, "{"))
        return opening_after_brace(text);
    if (ascii_is_digit(span_first(text)))
        return OPENS_NUMBERS;
    bool starts_value = starts_with_quote(text) || is_one_of(span_first(text), "[]-") ||
                        span_is_among(span_take_while(&text, ascii_is_letter), "true false null");
    return ends_line || starts_value ? OPENS_LIST : OPENS_NOTHING;
}

bool reply_starts_like_json(span text)
{
    return is_one_of(span_first(span_trimmed(text)), "{[");
}

json_opening reply_json_opening(span text)
{
    if (span_take(&text, "{"))
        return opening_after_brace(text);
    bool is_check_box = span_starts_with(text, SPAN("[ ]"));
    return !is_check_box && span_take(&text, "[") ? opening_after_bracket(text) : OPENS_NOTHING;
}

/* The length of the string that `text` starts with, or 0 if it does not end on its line. */
static size_t string_length(span text)
{
    const char *end = text.bytes + text.length;
    for (const char *at = text.bytes + 1; (at = json_skip_plain(at, end)) < end; at++) {
        if (*at == '"')
            return (size_t)(at + 1 - text.bytes);
        if (*at == '\n' || *at == '\r')
            break;
        at += *at == '\\' && at + 1 < end && (at[1] == '"' || at[1] == '\\');
    }
    return 0;
}

size_t reply_json_string_in_prose(span whole, span rest)
{
    if (span_first(rest) != '"')
        return 0;
    const char *before = rest.bytes;
    while (before > whole.bytes && ascii_is_space(before[-1]))
        before--;
    size_t length = before > whole.bytes && is_one_of(before[-1], "{[,:") ? string_length(rest) : 0;
    span after = span_after(rest, length);
    span_take_while(&after, ascii_is_plain_space);
    return after.length == 0 || is_one_of(after.bytes[0], ",:]}\r\n") ? length : 0;
}

/* These return how much of `text` is one more step of the stretch, or 0 where it breaks off. */
static size_t lenient_step(span text)
{
    char first = text.bytes[0];
    if (first == '"') {
        size_t length = string_length(text);
        return length ? length : text.length;
    }
    if (first == '\\')
        return span_starts_with(text, SPAN("\\\"")) ? 2 : 1;
    return first != '<' && first != '`' && first != '~';
}

static size_t strict_step(span text)
{
    char first = text.bytes[0];
    if (first == '"')
        return string_length(text);
    if (is_gap(first) || ascii_is_digit(first) || is_one_of(first, "[],+-."))
        return 1;
    span word = span_take_while(&text, ascii_is_letter);
    return span_is_among(word, "true false null e E") ? word.length : 0;
}

static inline json_stretch stretch(span text, size_t (*step)(span))
{
    json_stretch found = {0};
    span rest = text;
    for (size_t depth = 0; rest.length && !found.is_closed;) {
        char first = rest.bytes[0];
        size_t length = step(rest);
        found.has_object |= first == '{';
        if (length == 0)
            break;
        found.has_comma |= first == ',';
        depth += first == '{' || first == '[';
        found.is_closed = (first == '}' || first == ']') && --depth == 0;
        rest = span_after(rest, length);
    }
    found.text = span_between(text.bytes, rest.bytes);
    return found;
}

json_stretch reply_json_stretch(span text)
{
    return stretch(text, lenient_step);
}

json_stretch reply_json_strict_stretch(span text)
{
    return stretch(text, strict_step);
}

bool reply_json_is_fragment(span line)
{
    line = span_trimmed(line);
    if (span_first(line) != '"')
        return is_one_of(span_first(line), "}],");
    span after_key = span_after(line, string_length(line));
    if (!span_take(&after_key, ":"))
        return false;
    char first = span_first(span_trimmed(after_key));
    return is_one_of(line.bytes[line.length - 1], ",}") || is_one_of(first, "{[");
}
