#include "gate/report/spreadsheet.h"

/* Excel's cells hold 32,767 characters, and escaping makes at most ten of one. */
enum { MOST_CELL_CHARACTERS = 3000 };

void sheet_add_start(buffer *out)
{
    buffer_add(out, SPAN("\xef\xbb\xbf"));
}

/* = + - and @, then their full-width and small forms, and the sign of minus. */
static bool starts_formula(int32_t character)
{
    static const int32_t signs[] = {'=',    '+',    '-',    '@',    0xff1d, 0xff0b, 0xff0d,
                                    0xff20, 0xfe66, 0xfe62, 0xfe63, 0xfe6b, 0x2212};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (character == signs[i])
            return true;
    return false;
}

/* Puts an apostrophe before a sign that could be the first thing in a cell. Where Excel splits at
 * semicolons it takes no notice of our quotes, so a cell may begin after any semicolon. Programs
 * may drop blanks and quotes from the start of a cell. `text` has been escaped, so it is valid and
 * holds no tab or line break. */
static void add_disarmed(buffer *out, span text)
{
    bool may_be_first = true;
    for (size_t at = 0, width = 1; at < text.length && width; at += width) {
        int32_t character = 0;
        width = text_decode((span){text.bytes + at, text.length - at}, &character);
        span bytes = {text.bytes + at, width};
        if (may_be_first && starts_formula(character))
            buffer_add_byte(out, '\'');
        if (character == '"')
            buffer_add_byte(out, '"');
        buffer_add(out, bytes);
        may_be_first =
            character == ';' || (may_be_first && (character == '"' || text_is_blank(bytes)));
    }
}

void sheet_add_text(buffer *out, span text)
{
    if (text.length) {
        span kept = text_prefix(text, MOST_CELL_CHARACTERS);
        buffer escaped = {0};
        text_add_escaped(&escaped, kept);
        buffer_add_byte(out, '"');
        add_disarmed(out, buffer_span(&escaped));
        buffer_add_string(out, kept.length < text.length ? "...\"" : "\"");
        out->failed |= escaped.failed;
        buffer_free(&escaped);
    }
    buffer_add_byte(out, ',');
}

void sheet_add_built(buffer *out, buffer *text)
{
    sheet_add_text(out, buffer_span(text));
    out->failed |= text->failed;
    buffer_clear(text);
}

void sheet_add_count(buffer *out, size_t count)
{
    buffer_add_count(out, count);
    buffer_add_byte(out, ',');
}

void sheet_add_blanks(buffer *out, size_t count)
{
    buffer_repeat(out, ',', count);
}

void sheet_end_row(buffer *out)
{
    if (out->length && !out->failed)
        out->length--;
    buffer_add(out, SPAN("\r\n"));
}
