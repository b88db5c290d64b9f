/* Reads flags, lists, and the links of tasks, and looks for words in a cell. */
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

bool spelling_has_word(span text, const char *words)
{
    while (text.length) {
        if (span_is_among_ignoring_case(span_take_while(&text, ascii_is_letter), words))
            return true;
        span_take_while(&text, ascii_is_no_letter);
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

/* MS Project's names for the types, in English and then in German, French, Spanish, Italian,
 * Portuguese and Dutch. No name has two meanings among them. */
static const char *const link_types[] = {"FS EA FD FC FI TI EB", "SS AA DD CC II BB", "FF EE TT",
                                         "SF AE DF CF IF IT BE"};

/* Where an entry names its type of link. */
typedef struct {
    size_t at; /* where it starts in its entry, or 0 if there is none */
    span english;
    bool is_foreign;
} link_type;

/* Finds a type such as SS in an entry. It must follow a digit, a space or a colon, so that an id
 * such as STAFF stays whole, and only a lag may follow it. A type that is not English counts only
 * after a row's number. */
static link_type find_link_type(span entry)
{
    span rest = entry;
    size_t digits = span_take_while(&rest, ascii_is_digit).length;
    for (size_t i = 1; i + 2 <= entry.length; i++) {
        char before = entry.bytes[i - 1];
        span written = {entry.bytes + i, 2};
        if (!(ascii_is_digit(before) || before == ' ' || before == ':') ||
            !strchr(" +-", span_first(span_after(entry, i + 2))))
            continue;
        for (size_t type = 0; type < COUNT_OF(link_types); type++) {
            span english = {link_types[type], 2};
            if (span_is_among(written, "FS SS FF SF fs ss ff sf")
                    ? span_equals_ignoring_case(written, english)
                    : i == digits && span_is_among(written, link_types[type]))
                return (link_type){i, english, !span_equals_ignoring_case(written, english)};
        }
    }
    return (link_type){0};
}

/* The English letter for a lag's unit in one of the other languages. It is empty for any other
 * unit. */
static span unit_in_english(span unit)
{
    if (span_is_among_ignoring_case(
            unit,
            "t tag tage j jr jrs jour jours d\u00eda d\u00edas dia dias g giorno giorni dag dagen"))
        return SPAN("d");
    if (span_is_among_ignoring_case(
            unit, "std std. stunde stunden heure heures hora horas ora ore u uur"))
        return SPAN("h");
    return span_is_among_ignoring_case(
               unit,
               "woche wochen sem sem. sm semaine semaines semana semanas settimana settimane weken")
               ? SPAN("w")
               : SPAN("");
}

/* Adds a lag to the link that is being built, or returns false if it cannot be read. With no unit
 * it is in days, and a working week has five. */
static bool put_lag(span text, errata_set *met, tree_builder *out)
{
    bool is_lead = !span_take(&text, "+") && span_take(&text, "-");
    text = span_trimmed(text);
    decimal lag;
    bool is_number =
        spelling_read_number(span_take_while(&text, is_in_number), READING_FIRST, &out->spelling) &&
        !out->spelling.failed && decimal_parse(buffer_span(&out->spelling), &lag);
    buffer_clear(&out->spelling);
    span unit = span_trimmed(text);
    span english = unit_in_english(unit);
    if (english.length)
        errata_note(met, ERRATUM_TABLE_FORMS);
    unit = english.length ? english : unit;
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

static bool add_link(span entry, link_type type, errata_set *met, tree_builder *out)
{
    if (type.is_foreign)
        errata_note(met, ERRATUM_TABLE_FORMS);
    span id = span_trimmed((span){entry.bytes, type.at});
    id.length -= id.bytes[id.length - 1] == ':';
    span lag = span_trimmed(span_after(entry, type.at + 2));
    size_t mark = builder_open(out);
    builder_put(out, SPAN("id"), builder_text(out, id));
    builder_put(out, SPAN("type"), builder_text(out, type.english));
    bool ok = lag.length == 0 || put_lag(lag, met, out);
    builder_add(out, builder_close_object(out, mark));
    return ok;
}

bool spelling_read_list(span text, bool as_links, errata_set *met, tree_builder *out, value *list)
{
    size_t mark = builder_open(out);
    bool ok = true;
    for (; ok && text.length; text = span_after(text, text.length > 0)) {
        span entry = span_trimmed(span_take_while(&text, is_in_entry));
        link_type type = as_links ? find_link_type(entry) : (link_type){0};
        if (type.at)
            ok = add_link(entry, type, met, out);
        else if (entry.length && !spelling_is_dash(entry))
            builder_add(out, builder_text(out, entry));
    }
    *list = builder_close_list(out, mark);
    return ok;
}
