#include "gate/sheet/spelling.h"

#include "base/decimal.h"
#include "base/pieces.h"

bool spelling_read_flag(span text, bool *flag)
{
    char lower[8] = {0};
    if (text.length > sizeof lower)
        return false;
    for (size_t i = 0; i < text.length; i++)
        lower[i] = ascii_lower(text.bytes[i]);
    span word = {lower, text.length};
    *flag = span_is_among(word, "true yes y 1 x");
    return *flag || span_is_among(word, "false no n 0");
}

static bool is_no_letter(char c)
{
    return !ascii_is_letter(c);
}

bool spelling_has_word(span text, const char *words)
{
    while (text.length) {
        if (span_is_among_ignoring_case(span_take_while(&text, ascii_is_letter), words))
            return true;
        span_take_while(&text, is_no_letter);
    }
    return false;
}

bool spelling_speaks_of_total(span text)
{
    return spelling_has_word(text, "total totals subtotal sum summe gesamt totale totaal");
}

static bool is_in_entry(char c)
{
    return c != ',' && c != ';' && c != '|' && c != '\n' && c != '\r';
}

static bool is_in_number(char c)
{
    return ascii_is_digit(c) || c == '.';
}

/* Where the type of a link starts, or 0. It follows a digit, a space or a colon, so that an id such
 * as STAFF stays whole, and only a lag may follow it. */
static size_t find_link_type(span entry)
{
    for (size_t i = 1; i + 2 <= entry.length; i++) {
        char before = entry.bytes[i - 1];
        char after = span_first(span_after(entry, i + 2));
        if ((ascii_is_digit(before) || before == ' ' || before == ':') &&
            span_is_among((span){entry.bytes + i, 2}, "FS SS FF SF fs ss ff sf") &&
            strchr(" +-", after))
            return i;
    }
    return 0;
}

/* With no unit a lag is in days, and a working week has five. */
static bool put_lag(span text, tree_builder *out)
{
    bool is_lead = !span_take(&text, "+") && span_take(&text, "-");
    text = span_trimmed(text);
    decimal lag;
    bool is_number =
        spelling_read_number(span_take_while(&text, is_in_number), READING_FIRST, &out->spelling) &&
        !out->spelling.failed && decimal_parse(buffer_span(&out->spelling), &lag);
    buffer_clear(&out->spelling);
    span unit = span_trimmed(text);
    bool is_elapsed = span_take(&unit, "e");
    bool in_hours = span_is_among(unit, "h hr hrs hour hours");
    bool in_weeks = span_is_among(unit, "w wk wks week weeks");
    if (!is_number || !(in_hours || in_weeks || span_is_among(unit, " d dy day days")) ||
        (in_weeks && !decimal_multiply(lag, decimal_of(is_elapsed ? 7 : 5), &lag)))
        return out->spelling.failed;
    buffer_add_string(&out->spelling, decimal_show(is_lead ? decimal_negated(lag) : lag).text);
    builder_put(out, in_hours ? SPAN("lag_hours") : SPAN("lag_days"),
                builder_spelt(out, VALUE_NUMBER));
    if (is_elapsed)
        builder_put(out, SPAN("elapsed"), builder_flag(out, true));
    return true;
}

static bool add_link(span entry, size_t type_at, tree_builder *out)
{
    span id = span_trimmed((span){entry.bytes, type_at});
    id.length -= id.bytes[id.length - 1] == ':';
    span lag = span_trimmed(span_after(entry, type_at + 2));
    size_t mark = builder_open(out);
    builder_put(out, SPAN("id"), builder_text(out, id));
    for (size_t i = type_at; i < type_at + 2; i++)
        buffer_add_byte(&out->spelling, ascii_lower(entry.bytes[i]) == 'f' ? 'F' : 'S');
    builder_put(out, SPAN("type"), builder_spelt(out, VALUE_TEXT));
    bool ok = lag.length == 0 || put_lag(lag, out);
    builder_add(out, builder_close_object(out, mark));
    return ok;
}

bool spelling_read_list(span text, bool as_links, tree_builder *out, value *list)
{
    size_t mark = builder_open(out);
    bool ok = true;
    for (; ok && text.length; text = span_after(text, text.length > 0)) {
        span entry = span_trimmed(span_take_while(&text, is_in_entry));
        size_t type_at = as_links ? find_link_type(entry) : 0;
        if (type_at)
            ok = add_link(entry, type_at, out);
        else if (entry.length && !spelling_is_dash(entry))
            builder_add(out, builder_text(out, entry));
    }
    *list = builder_close_list(out, mark);
    return ok;
}
