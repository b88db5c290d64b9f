#include "gate/report/html_values.h"

#include "base/pieces.h"
#include "base/readable.h"
#include "gate/report/markup.h"
#include "model/legend.h"
#include "model/show.h"

enum { MOST_CHARACTERS = 300, DAY_LENGTH = sizeof "2027-03-01" - 1, CENTS = 2 };

void html_add_day(buffer *out, int64_t day)
{
    buffer_add_string(out, readable_day(day).text);
}

void html_add_day_or(buffer *out, int64_t day, const char *otherwise)
{
    if (day == NO_DAY)
        buffer_add_string(out, otherwise);
    else
        html_add_day(out, day);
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

void html_add_exact_amount(buffer *out, const reading *document, decimal amount)
{
    add_number(out, document, decimal_trimmed(amount), CENTS);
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

bool html_take_date(buffer *out, span *text)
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
    else if (value_to_decimal(node, &number) && !is_label)
        (is_money(key) ? html_add_exact_amount : html_add_decimal)(out, document, number);
    else if (!is_label && moment_parse(text).is_valid && html_take_date(out, &text))
        markup_add(out, text);
    else if (document->family == FAMILY_SCHEDULE && span_is_among(key, "type status constraint"))
        html_add_key(out, text);
    else
        html_add_written(out, node);
}
