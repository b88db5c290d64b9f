#include "gate/report/html_prose.h"

#include "base/pieces.h"
#include "gate/report/html_values.h"
#include "gate/report/markup.h"

/* Whether the last word of `before`, which ends with a space, is one of the space-separated
 * `words`. */
static bool ends_with_word(span before, const char *words)
{
    size_t end = before.length - (before.length > 0);
    size_t start = end;
    while (start && ascii_is_letter(before.bytes[start - 1]))
        start--;
    return start < end && span_is_among((span){before.bytes + start, end - start}, words);
}

/* Takes a number such as -18640.5 from the start of `text`, and adds it as an amount. A whole one
 * that could be a year is left, as is one that is part of a longer word or is a percentage. */
static bool take_amount(buffer *out, span *text)
{
    span rest = *text;
    span_take(&rest, "-");
    span whole = span_take_while(&rest, ascii_is_digit);
    bool has_fraction = rest.length > 1 && rest.bytes[0] == '.' && ascii_is_digit(rest.bytes[1]);
    if (has_fraction) {
        rest = span_after(rest, 1);
        span_take_while(&rest, ascii_is_digit);
    }
    bool ends_word =
        !rest.length || rest.bytes[0] == ' ' ||
        (strchr(",;:.)", rest.bytes[0]) && !ascii_is_digit(span_first(span_after(rest, 1))));
    bool may_be_year = !has_fraction && whole.length == 4 && span_starts_with(*text, SPAN("20"));
    decimal amount;
    if (whole.length < 4 || whole.bytes[0] == '0' || !ends_word || may_be_year ||
        !decimal_parse(span_between(text->bytes, rest.bytes), &amount))
        return false;
    html_add_exact_amount(out, NULL, amount);
    *text = rest;
    return true;
}

/* Takes a date or an amount from the start of `text`, and adds it for people. A date after "as in"
 * or "such as" is left, since it shows how to write one, and so is a number after a word like
 * "line". */
static bool take_figure(buffer *out, span before, span *text, bool has_amounts)
{
    bool is_example =
        span_ends_with(before, SPAN(" as in ")) || span_ends_with(before, SPAN(" such as "));
    if (is_example)
        return false;
    return html_take_date(out, text) ||
           (has_amounts && !ends_with_word(before, "line item row code id number") &&
            take_amount(out, text));
}

/* The length of the quotation at the start of `text`, or 1 if it has no end. An apostrophe inside a
 * word ends none. */
static size_t quotation_length(span text)
{
    for (size_t i = 1; i < text.length && i < sizeof(shown); i++)
        if (text.bytes[i] == text.bytes[0] && !ascii_is_letter(span_first(span_after(text, i + 1))))
            return i + 1;
    return 1;
}

void html_add_prose(buffer *out, span message, bool has_amounts)
{
    const char *unwritten = message.bytes;
    for (span rest = message; rest.length;) {
        span before = span_between(message.bytes, rest.bytes);
        bool starts_word = !before.length || strchr(" (=", rest.bytes[-1]);
        bool is_quoted = starts_word && (rest.bytes[0] == '\'' || rest.bytes[0] == '"');
        if (starts_word && (ascii_is_digit(rest.bytes[0]) || rest.bytes[0] == '-')) {
            markup_add(out, span_between(unwritten, rest.bytes));
            bool is_taken = take_figure(out, before, &rest, has_amounts);
            unwritten = rest.bytes;
            if (is_taken)
                continue;
        }
        rest = span_after(rest, is_quoted ? quotation_length(rest) : 1);
    }
    markup_add(out, span_between(unwritten, message.bytes + message.length));
}
