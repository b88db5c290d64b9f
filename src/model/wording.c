#include "model/wording.h"

#include "base/pieces.h"
#include "base/readable.h"
#include "model/id.h"
#include "model/show.h"

#include <stdio.h>

enum { CENTS = 2, MOST_PLACES = 6, LARGE_AMOUNT = 1000, MOST_NAME_CHARACTERS = 48 };

/* Whether values are worded as a program shows them, and not as they are written in a file. */
static bool is_for_people(const reading *document)
{
    return document && document->family != FAMILY_TREE;
}

static const sheet_legend *legend_of(const reading *document)
{
    return document ? document->legend : NULL;
}

sheet_field wording_find_field(const reading *document, const value *holder, span field)
{
    const sheet_legend *legend = legend_of(document);
    return legend ? legend->find(legend, holder, field) : (sheet_field){0};
}

/* Shows a heading or a description, which may be wrapped within its cell, on one line. */
static shown on_one_line(span text, size_t most_characters)
{
    char joined[4 * LIMIT_SHOWN_CHARACTERS + 4];
    span kept = text_prefix(text, most_characters);
    size_t length = text_on_one_line(kept, joined, sizeof joined - 3).length;
    for (size_t dots = 0; kept.length < text.length && dots < 3; dots++)
        joined[length++] = '.';
    return text_show((span){joined, length});
}

static shown show_heading(const sheet_field *field)
{
    return on_one_line(field->heading, LIMIT_SHOWN_CHARACTERS);
}

phrase wording_field(const reading *document, const value *holder, span field)
{
    sheet_field found = wording_find_field(document, holder, field);
    phrase result;
    if (found.home == FIELD_UNMAPPED)
        snprintf(result.text, sizeof result.text, "%s", text_show(field).text);
    else
        snprintf(result.text, sizeof result.text, "%s'%s'",
                 found.home == FIELD_IN_TOTAL ? "the total of " : "", show_heading(&found).text);
    return result;
}

void wording_add_lack(buffer *out, const sheet_field *lacking)
{
    static const char *const kinds[] = {[FIELD_IN_COLUMN] = "column headed",
                                        [FIELD_IN_TOTAL] = "total of",
                                        [FIELD_BY_LABEL] = "value labelled"};
    buffer_printf(out, "the sheet has no %s '%s'", kinds[lacking->home],
                  show_heading(lacking).text);
}

static shown show_digits(const reading *document, decimal number, size_t least_places)
{
    const sheet_legend *legend = legend_of(document);
    return readable_number(number, least_places, legend && legend->has_decimal_comma);
}

shown wording_number(const reading *document, decimal number)
{
    return is_for_people(document) ? show_digits(document, number, 0) : decimal_show(number);
}

shown wording_amount(const reading *document, decimal amount)
{
    if (!is_for_people(document))
        return decimal_show(amount);
    decimal exact = decimal_trimmed(amount);
    decimal rounded = decimal_trimmed(decimal_rounded(amount, CENTS));
    bool is_large = decimal_compare(decimal_abs(amount), decimal_of(LARGE_AMOUNT)) >= 0;
    bool is_long = exact.exponent < -MOST_PLACES && rounded.coefficient != 0;
    return show_digits(document, is_large || is_long ? rounded : exact, CENTS);
}

shown wording_figure(const reading *document, decimal figure)
{
    const sheet_legend *legend = legend_of(document);
    return (legend && legend->holds_costs ? wording_amount : wording_number)(document, figure);
}

shown wording_written(const reading *document, const value *number,
                      shown (*word)(const reading *document, decimal number))
{
    decimal parsed;
    return is_for_people(document) && decimal_parse(value_span(number), &parsed)
               ? word(document, parsed)
               : value_show(number);
}

shown wording_instant(const reading *document, instant date)
{
    return is_for_people(document) ? readable_date(date) : instant_show(date);
}

shown wording_date(const reading *document, const value *date)
{
    instant parsed = is_for_people(document) && value_is(date, VALUE_TEXT)
                         ? instant_parse(value_span(date))
                         : (instant){0};
    return parsed.when.is_valid && !parsed.when.has_zone ? readable_date(parsed)
                                                         : value_show_bare(date);
}

/* False for an id that is empty, or is the "row 12" which the reader makes up where a sheet has no
 * column of ids. */
static bool is_own_id(const value *id, uint32_t row)
{
    char stand_in[sizeof "row 4294967295"];
    snprintf(stand_in, sizeof stand_in, "row %u", row);
    return !value_is_empty(id) && !(row && value_is_text(id, stand_in));
}

phrase wording_row(const reading *document, const value *item)
{
    uint32_t row = item ? wording_find_field(document, item, SPAN("id")).row : 0;
    const value *id = is_own_id(item_id(item), row) ? item_id(item) : NULL;
    const value *name = item_name(item);
    bool has_name = name && !(id && span_equals(value_span(id), value_span(name)));
    shown words = has_name ? on_one_line(value_span(name), MOST_NAME_CHARACTERS) : (shown){""};
    phrase result = {""};
    const size_t size = sizeof result.text;
    if (id && has_name)
        snprintf(result.text, size, "%s (%.400s)", value_show(id).text, words.text);
    else if (id)
        snprintf(result.text, size, "%s", value_show(id).text);
    else if (has_name && row)
        snprintf(result.text, size, "'%s' (row %u)", words.text, row);
    else if (has_name)
        snprintf(result.text, size, "'%s'", words.text);
    else if (row)
        snprintf(result.text, size, "row %u", row);
    return result;
}

phrase wording_row_or(const reading *document, const value *item, const char *otherwise)
{
    phrase result = wording_row(document, item);
    if (!document || !result.text[0])
        snprintf(result.text, sizeof result.text, "%s", otherwise);
    return result;
}

phrase wording_item(const reading *document, const char *name, const value *list, size_t index)
{
    const value *item = value_item(list, index);
    uint32_t row = wording_find_field(document, item, SPAN("id")).row;
    phrase result;
    if (row)
        snprintf(result.text, sizeof result.text, "row %u", row);
    else
        snprintf(result.text, sizeof result.text, "%s[%zu]", name, index);
    bool is_activity = document && document->family == FAMILY_SCHEDULE;
    return is_activity ? wording_row_or(document, item, result.text) : result;
}
