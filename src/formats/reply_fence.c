#include "formats/reply_fence.h"

#include "base/pieces.h"
#include "formats/reply_json.h"

static bool is_in_label(char c)
{
    return ascii_is_letter(c) || ascii_is_digit(c);
}

static size_t count_marks(span text, char mark)
{
    size_t count = 0;
    while (count < text.length && text.bytes[count] == mark)
        count++;
    return count;
}

static span language_of(fence opening)
{
    return span_take_while(&opening.label, is_in_label);
}

static bool is_in_language(fence opening, const char *names)
{
    return span_is_among_ignoring_case(language_of(opening), names);
}

static block_kind labelled_kind(fence opening)
{
    if (is_in_language(opening, "yaml yml"))
        return BLOCK_YAML;
    span word = language_of(opening);
    word.length = word.length > 4 ? 4 : word.length; /* jsonc and json5 must be plain JSON too */
    return span_equals_ignoring_case(word, SPAN("json")) ? BLOCK_JSON : BLOCK_OTHER;
}

bool fence_parse(span line, fence *found)
{
    *found = (fence){.indent = span_take_while(&line, ascii_is_space).length};
    found->mark = span_first(line);
    found->length = count_marks(line, found->mark);
    span rest = span_after(line, found->length);
    bool is_inline_code = found->mark == '`' && memchr(rest.bytes, '`', rest.length);
    if ((found->mark != '`' && found->mark != '~') || found->length < 3 || is_inline_code)
        return false;
    found->label = span_trimmed(rest);
    found->kind = labelled_kind(*found);
    return true;
}

/* A block with no label, or with one such as `js` or `text`, is JSON if it starts like it. */
static void settle_kind(fence opening, fenced_block *taken)
{
    span contents = span_trimmed(taken->contents);
    taken->kind = opening.kind;
    if (!language_of(opening).length && reply_starts_like_json(contents))
        taken->kind = BLOCK_JSON;
    if (is_in_language(opening, "js javascript text txt plaintext") &&
        reply_json_opening(contents) == OPENS_OBJECT) {
        taken->kind = BLOCK_JSON;
        taken->is_plain = false;
    }
}

/* Whether `line` closes the block. In YAML, a fence that is indented further is part of a block of
 * text. */
static bool closes(fence opening, span line, fence *closing)
{
    return fence_parse(line, closing) && closing->mark == opening.mark &&
           closing->length >= opening.length &&
           (closing->label.length == 0 || span_starts_with(closing->label, SPAN("</"))) &&
           closing->indent <= opening.indent + (opening.kind == BLOCK_YAML ? 0 : 3);
}

static bool take_to_closing_line(span *rest, fence opening, fenced_block *taken)
{
    for (span ahead = *rest; ahead.length;) {
        span line = span_take_line(&ahead);
        fence closing;
        if (closes(opening, line, &closing)) {
            taken->contents = span_between(rest->bytes, line.bytes);
            taken->is_plain = closing.label.length == 0;
            *rest = span_after(*rest, taken->contents.length + closing.indent + closing.length);
            return true;
        }
    }
    return false;
}

/* Whether the first `mark` in `text` starts a line. That is so in nearly every block, which then
 * needs no closer look. */
static bool first_marks_start_line(span text, char mark)
{
    const char *at = memchr(text.bytes, mark, text.length);
    while (at && at > text.bytes && at[-1] == ' ')
        at--;
    return at && at > text.bytes && at[-1] == '\n';
}

/* Takes a block whose closing fence shares a line with its JSON. Whole JSON shows where it ends, so
 * the fence after it need not have a line of its own. */
static bool take_to_end_of_json(span *rest, fence opening, fenced_block *taken)
{
    span ahead = *rest;
    span_take_while(&ahead, ascii_is_space);
    if (opening.kind == BLOCK_YAML || !reply_json_opening(ahead) ||
        first_marks_start_line(ahead, opening.mark))
        return false;
    json_stretch json = reply_json_stretch(ahead);
    ahead = span_after(ahead, json.text.length);
    span gap = span_take_while(&ahead, ascii_is_space);
    size_t marks = count_marks(ahead, opening.mark);
    if (!json.is_closed || marks < opening.length || span_line_length(gap) < gap.length)
        return false;
    taken->contents = span_between(rest->bytes, ahead.bytes);
    *rest = span_after(ahead, marks);
    return true;
}

bool fence_take_block(span *rest, fence opening, fenced_block *taken)
{
    *taken = (fenced_block){0};
    if (!take_to_end_of_json(rest, opening, taken) && !take_to_closing_line(rest, opening, taken))
        return false;
    settle_kind(opening, taken);
    return true;
}
