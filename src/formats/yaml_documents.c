#include "formats/yaml_documents.h"

#include "base/limits.h"
#include "base/pieces.h"
#include "base/text.h"

/* The length of the line break that `text` starts with, or 0. libyaml also breaks lines at U+0085,
 * U+2028 and U+2029, as YAML 1.1 does. */
static size_t break_length(span text)
{
    if (span_starts_with(text, SPAN("\xe2\x80\xa8")) ||
        span_starts_with(text, SPAN("\xe2\x80\xa9")))
        return 3;
    if (span_starts_with(text, SPAN("\r\n")) || span_starts_with(text, SPAN("\xc2\x85")))
        return 2;
    return span_first(text) == '\n' || span_first(text) == '\r';
}

static bool is_printable_ascii(char c)
{
    return (unsigned char)(c - ' ') <= '~' - ' ';
}

static span take_line(span *text)
{
    const char *start = text->bytes;
    span_take_while(text, is_printable_ascii);
    while (text->length && !break_length(*text)) {
        *text = span_after(*text, 1);
        span_take_while(text, is_printable_ascii);
    }
    span line = span_between(start, text->bytes);
    *text = span_after(*text, break_length(*text));
    return line;
}

static bool take_marker(span *line, const char *marker)
{
    span after = *line;
    bool found = span_take(&after, marker) && (!after.length || ascii_is_space(after.bytes[0]));
    *line = found ? after : *line;
    return found;
}

static bool is_blank_or_comment(span line)
{
    span_take_while(&line, ascii_is_space);
    return line.length == 0 || line.bytes[0] == '#';
}

/* What has been seen of one document. */
typedef struct {
    bool has_started; /* with a marker or a value, after which % starts no directive of its own */
    bool has_ended, has_value;
    size_t directives;
} progress;

/* Notes a line in `so_far`. Returns false if it belongs to the next document. */
static bool pass_line(progress *so_far, span line)
{
    line = span_after(line, so_far->has_started ? 0 : text_bom_length(line));
    if (is_blank_or_comment(line))
        return true;
    bool starts = take_marker(&line, "---");
    if (so_far->has_ended || (starts && so_far->has_started))
        return false;
    if (!starts && !so_far->has_started && span_first(line) == '%') {
        so_far->directives++;
        return true;
    }
    so_far->has_started = true;
    so_far->has_ended = !starts && take_marker(&line, "...");
    so_far->has_value |= !is_blank_or_comment(line);
    return true;
}

bool yaml_skip_to_document(span *rest)
{
    progress so_far = {0};
    for (span ahead = *rest; ahead.length && !so_far.has_value && !so_far.directives;) {
        span before = ahead;
        if (!pass_line(&so_far, take_line(&ahead))) {
            *rest = ahead = before;
            so_far = (progress){0};
        }
    }
    return so_far.has_value || so_far.directives;
}

yaml_part yaml_take_document(span *rest)
{
    yaml_part part = {.text = *rest};
    progress so_far = {0};
    *rest = span_after(*rest, text_bom_length(*rest));
    for (span ahead = *rest; ahead.length && pass_line(&so_far, take_line(&ahead)); *rest = ahead)
        if (so_far.directives > LIMIT_YAML_DIRECTIVES && !part.excess_directive)
            part.excess_directive = rest->bytes;
    part.text.length -= rest->length;
    return part;
}
