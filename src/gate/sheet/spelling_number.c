/* Reads numbers as people write them in cells, with grouping marks, currencies and brackets, and
 * spells them as JSON does. */
#include "gate/sheet/spelling.h"

#include "base/pieces.h"

#include <utf8proc.h>

/* What may stand around the digits. */
typedef struct {
    span currency;
    size_t minus_signs, plus_signs, opened, closed, percent_signs;
} trimmings;

static bool take_any(span *text, const char *const *choices)
{
    while (*choices && !span_take(text, *choices))
        choices++;
    return *choices != NULL;
}

static bool take_space(span *text)
{
    static const char *const spaces[] = {" ", "\u00a0", "\u2009", "\u202f", NULL};
    return take_any(text, spaces);
}

static bool take_dash(span *text)
{
    static const char *const dashes[] = {"-", "\u2212", "\u2013", "\u2014", NULL};
    return take_any(text, dashes);
}

bool spelling_is_dash(span text)
{
    size_t dashes = 0;
    while (take_dash(&text))
        dashes++;
    return dashes > 0 && text.length == 0;
}

/* The currencies that may stand beside a number. Other letters are refused, since they may change
 * the number, as in 5k or 100 CR. */
static const char currency_words[] =
    "USD EUR GBP JPY CNY RMB CHF CAD AUD NZD SEK NOK DKK PLN CZK HUF RON BGN TRY RUB UAH INR "
    "PKR BDT LKR IDR MYR SGD HKD TWD KRW THB VND PHP AED SAR QAR KWD BHD OMR JOD ILS EGP MAD "
    "ZAR NGN KES BRL MXN ARS CLP COP PEN kr Kr Fr Rs Rp RM R Ft lei z\u0142 K\u010d";

bool spelling_is_currency_code(span word)
{
    return word.length == 3 && span_is_among_ignoring_case(word, currency_words);
}

static size_t character_of_kind(span text, utf8proc_category_t kind)
{
    int32_t character;
    size_t length = text.length ? text_decode(text, &character) : 0;
    return length && utf8proc_category(character) == kind ? length : 0;
}

/* Whether a word is one of those. This is asked of most cells of text, so its length is tested
 * first. */
static bool is_currency_word(span word)
{
    return word.length && word.length <= 3 && (word.length > 1 || word.bytes[0] == 'R') &&
           span_is_among(word, currency_words);
}

static span take_currency(span *text)
{
    span rest = *text;
    span_take_while(&rest, ascii_is_letter);
    rest = span_after(rest, character_of_kind(rest, UTF8PROC_CATEGORY_LL));
    span word = span_between(text->bytes, rest.bytes);
    size_t sign = word.length <= 3 ? character_of_kind(rest, UTF8PROC_CATEGORY_SC) : 0;
    if (!sign && !is_currency_word(word))
        return SPAN("");
    word.length += sign;
    *text = span_after(*text, word.length);
    /* A stop after a word belongs to the word, since Rs.500 is not half a rupee. */
    if (!sign)
        span_take(text, ".");
    return word;
}

static void take_trimmings(span *text, trimmings *found)
{
    while (text->length && !ascii_is_digit(span_first(*text))) {
        size_t before = text->length;
        take_space(text);
        found->minus_signs += take_dash(text);
        found->plus_signs += span_take(text, "+");
        found->opened += span_take(text, "(");
        found->closed += span_take(text, ")");
        found->percent_signs += span_take(text, "%");
        if (!found->currency.length)
            found->currency = take_currency(text);
        if (text->length == before)
            return;
    }
}

/* Takes a mark that groups digits and returns it, but only if a digit follows. Otherwise it is
 * empty. */
static span take_group_mark(span *text, const char *usual)
{
    span rest = *text;
    bool found = span_take(&rest, usual) || take_space(&rest) || span_take(&rest, "'") ||
                 span_take(&rest, "\u2019");
    if (!found || !ascii_is_digit(span_first(rest)))
        return SPAN("");
    span mark = span_between(text->bytes, rest.bytes);
    *text = rest;
    return mark;
}

/* Takes the digits before the decimal mark, and adds them without their grouping marks. Returns
 * false unless the groups have three digits, or two in all but the last, as in India. */
static bool add_whole_part(span *text, const char *usual_mark, buffer *out)
{
    span first = span_take_while(text, ascii_is_digit);
    span mark = first.length ? take_group_mark(text, usual_mark) : SPAN("");
    if (mark.length && (first.length > 3 || first.bytes[0] == '0'))
        return false;
    while (first.length > 1 && first.bytes[0] == '0')
        first = span_after(first, 1);
    buffer_add(out, first.length ? first : SPAN("0"));
    size_t inner_length = 0;
    for (span next = mark; next.length;) {
        span group = span_take_while(text, ascii_is_digit);
        buffer_add(out, group);
        next = take_group_mark(text, usual_mark);
        if (next.length == 0)
            return group.length == 3;
        inner_length = inner_length ? inner_length : group.length;
        if (!span_equals(next, mark) || group.length != inner_length || inner_length > 3 ||
            inner_length < 2 || first.length > inner_length)
            return false;
    }
    return true;
}

static void add_exponent(span *text, buffer *out)
{
    span rest = *text;
    if (!span_take(&rest, "E") && !span_take(&rest, "e"))
        return;
    (void)(span_take(&rest, "+") || span_take(&rest, "-"));
    size_t digits = span_take_while(&rest, ascii_is_digit).length;
    if (digits >= 1 && digits <= 3) {
        buffer_add(out, span_between(text->bytes, rest.bytes));
        *text = rest;
    }
}

static bool add_digits(span *text, stated_reading stated, buffer *out)
{
    bool has_whole_part = ascii_is_digit(span_first(*text));
    if (!add_whole_part(text, stated == READING_SECOND ? "." : ",", out))
        return false;
    span fraction = span_take(text, stated == READING_SECOND ? "," : ".")
                        ? span_take_while(text, ascii_is_digit)
                        : SPAN("");
    buffer_add_string(out, fraction.length ? "." : "");
    buffer_add(out, fraction);
    add_exponent(text, out);
    return has_whole_part || fraction.length;
}

/* Takes the dash of a Swiss or German 100.-, which stands for no cents and is no minus sign. */
static void take_dash_for_cents(span *text)
{
    bool follows_mark = text->bytes[-1] == '.' || text->bytes[-1] == ',';
    while (follows_mark && take_dash(text)) {
    }
}

static void add_sign(buffer *out, size_t start)
{
    buffer_add_byte(out, '-');
    if (out->failed)
        return;
    memmove(out->bytes + start + 1, out->bytes + start, out->length - start - 1);
    out->bytes[start] = '-';
}

bool spelling_read_number(span text, stated_reading stated, buffer *out)
{
    trimmings around = {0};
    size_t start = out->length;
    take_trimmings(&text, &around);
    if (text.length == 0) {
        buffer_add_byte(out, '0');
        return around.minus_signs >= 1 && !around.plus_signs && !around.opened && !around.closed;
    }
    trimmings before = around;
    if (before.closed || !add_digits(&text, stated, out))
        return false;
    take_dash_for_cents(&text);
    take_trimmings(&text, &around);
    if (around.minus_signs + around.opened)
        add_sign(out, start);
    return text.length == 0 && around.opened == before.opened && around.opened == around.closed &&
           around.plus_signs == before.plus_signs &&
           around.minus_signs + around.plus_signs + around.opened <= 1 &&
           around.percent_signs + (around.currency.length > 0) <= 1;
}

span spelling_currency(span number)
{
    trimmings around = {0};
    while (number.length && !around.currency.length) {
        take_trimmings(&number, &around);
        number = span_after(number, text_prefix(number, 1).length);
    }
    return around.currency;
}
