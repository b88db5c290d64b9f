#include "gate/report/html_values.h"

#include "base/pieces.h"
#include "base/readable.h"
#include "gate/report/markup.h"
#include "model/legend.h"
#include "model/show.h"

enum { MOST_CHARACTERS = 300, DAY_LENGTH = sizeof "2027-03-01" - 1, CENTS = 2 };

void html_add_day(buffer *out, int64_t day)
{
    moment midnight = {.microseconds = day * MOMENT_DAY, .is_valid = true};
    buffer_add_string(out, readable_date((instant){.when = midnight}).text);
}

void html_add_slip(buffer *out, int64_t days)
{
    if (days)
        markup_add_count(out, (size_t)(days < 0 ? -days : days), "day");
    buffer_add_string(out, !days ? "None" : days < 0 ? " early" : " late");
}

int64_t day_written(const value *date)
{
    moment day = value_is(date, VALUE_TEXT) ? moment_parse_day(value_span(date)) : (moment){0};
    return day.is_valid ? day.microseconds / MOMENT_DAY : NO_DAY;
}

bool number_written(const value *node, decimal *number)
{
    return value_is(node, VALUE_NUMBER) && decimal_parse(value_span(node), number);
}

/* `document` may be NULL. */
static void add_number(buffer *out, const reading *document, decimal number, size_t least_places)
{
    bool has_comma = document && document->legend && document->legend->has_decimal_comma;
    buffer_add_string(out, number.coefficient < 0 ? "&minus;" : "");
    buffer_add_string(out, readable_number(decimal_abs(number), least_places, has_comma).text);
}

void html_add_decimal(buffer *out, const reading *document, decimal number)
{
    add_number(out, document, number, 0);
}

void html_add_amount(buffer *out, const reading *document, decimal amount)
{
    add_number(out, document, decimal_trimmed(decimal_rounded(amount, CENTS)), CENTS);
}

void html_add_text(buffer *out, span text)
{
    span kept = text_prefix(text, MOST_CHARACTERS);
    bool is_cut = kept.length < text.length;
    while (kept.length) {
        markup_add(out, span_take_line(&kept));
        buffer_add_string(out, kept.length ? " " : "");
    }
    buffer_add_string(out, is_cut ? "&hellip;" : "");
}

void html_add_written(buffer *out, const value *node)
{
    if (value_is(node, VALUE_TEXT))
        html_add_text(out, value_span(node));
    else
        markup_add_string(out, value_show_bare(node).text);
}

void html_add_key(buffer *out, span key)
{
    bool is_initials = span_is_among(key, "bac pv ev ac cv sv cpi spi etc eac vac trir dart wbs");
    shown name = text_show(key);
    for (char *at = name.text; *at; at++)
        if (*at == '_')
            *at = ' ';
        else if (is_initials)
            *at = (char)(*at - 'a' + 'A');
    markup_add_string(out, name.text);
}

/* These are the fields in which the bundled policies keep money. */
static bool is_money(span key)
{
    (void)(span_take(&key, "total_") || span_take(&key, "cover_"));
    return span_is_among(
        key, "amount total rate price cost baseline baseline_total of_baselines direct_cost "
             "contingency_base bac pv ev ac cv sv etc eac vac scheduled previous this_period "
             "stored completed balance retainage work_retainage stored_retainage earned "
             "original_contract_sum change_orders contract_sum previous_certificates payment_due "
             "balance_to_finish summary_change_orders earlier_additions earlier_deductions "
             "new_additions new_deductions additions deductions");
}

static bool belongs_to_time(char c)
{
    return ascii_is_digit(c) || c == ':';
}

/* Takes a date such as 2027-03-01 or 2027-03-01T08:00:00 from the start of `text`, and adds it.
 * Any fraction or zone is left in `text`. */
static bool take_date(buffer *out, span *text)
{
    moment day = text->length >= DAY_LENGTH && text->bytes[4] == '-'
                     ? moment_parse_plain_day((span){text->bytes, DAY_LENGTH})
                     : (moment){0};
    if (!day.is_valid)
        return false;
    span rest = span_after(*text, DAY_LENGTH);
    span time = SPAN("");
    if (rest.length > 1 && rest.bytes[0] == 'T' && ascii_is_digit(rest.bytes[1])) {
        rest = span_after(rest, 1);
        time = span_take_while(&rest, belongs_to_time);
    } else if (ascii_is_letter(span_first(rest)) || ascii_is_digit(span_first(rest)) ||
               span_first(rest) == '-' || span_first(rest) == '_') {
        return false;
    }
    bool has_fraction = rest.length > 1 && rest.bytes[0] == '.' && ascii_is_digit(rest.bytes[1]);
    if (time.length == sizeof "08:00:00" - 1 && !has_fraction &&
        span_is(span_after(time, 5), ":00"))
        time.length = sizeof "08:00" - 1;
    html_add_day(out, day.microseconds / MOMENT_DAY);
    markup_wrap(out, " ", time, "");
    *text = rest;
    return true;
}

void html_add_field_value(buffer *out, const reading *document, span key, const value *node)
{
    decimal number;
    span text = value_is(node, VALUE_TEXT) ? value_span(node) : SPAN("");
    bool is_label = span_is_among(key, "id code wbs ref year formula");
    if (value_is_absent_or_null(node) || (node->kind == VALUE_TEXT && text_is_blank(text)))
        buffer_add_string(out, "<em>blank</em>");
    else if (number_written(node, &number) && !is_label)
        add_number(out, document, is_money(key) ? decimal_trimmed(number) : number,
                   is_money(key) ? CENTS : 0);
    else if (!is_label && moment_parse(text).is_valid && take_date(out, &text))
        markup_add(out, text);
    else if (document->family == FAMILY_SCHEDULE && span_is_among(key, "type status constraint"))
        html_add_key(out, text);
    else
        html_add_written(out, node);
}

static bool ends_with(span text, const char *ending)
{
    size_t length = strlen(ending);
    return text.length >= length && span_is(span_after(text, text.length - length), ending);
}

/* `words` are apart by single spaces, and `before` ends with one. */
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
    add_number(out, NULL, decimal_trimmed(amount), CENTS);
    *text = rest;
    return true;
}

/* A date after "as in" or "such as" shows how to write one, and a number after "line" names one. */
static bool take_figure(buffer *out, span before, span *text, bool has_amounts)
{
    bool is_example = ends_with(before, " as in ") || ends_with(before, " such as ");
    if (is_example)
        return false;
    return take_date(out, text) ||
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
