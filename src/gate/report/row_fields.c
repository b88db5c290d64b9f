#include "gate/report/row_fields.h"

#include "base/pieces.h"
#include "base/stack.h"
#include "gate/report/html_values.h"
#include "gate/report/markup.h"
#include "model/id.h"
#include "model/show.h"
#include "model/wording.h"

enum { MOST_FIELDS = 5, MOST_CELLS = 16 };

void row_add_name(buffer *out, const value *row)
{
    const value *id = item_id(row);
    const value *name = item_name(row);
    if (id) {
        buffer_add_string(out, "<b>");
        html_add_written(out, id);
        buffer_add_string(out, name ? "</b> " : "</b>");
    }
    if (name)
        html_add_written(out, name);
}

typedef struct {
    span key, heading;   /* the heading is empty unless the field is a column of a table */
    const value *member; /* NULL for a blank cell */
    span written;        /* the text of a cell that was read as a list */
    uint32_t column;
    bool is_hit;
} shown_field;

static void add_field(buffer *out, const reading *document, shown_field field)
{
    buffer_add_string(out, field.is_hit ? "<div class=\"hit\"><dt>" : "<div><dt>");
    if (field.heading.length)
        html_add_text(out, field.heading);
    else
        html_add_key(out, field.key);
    buffer_add_string(out, field.is_hit ? "</dt><dd><mark>" : "</dt><dd>");
    if (field.written.length)
        html_add_text(out, field.written);
    else
        html_add_field_value(out, document, field.key, field.member);
    buffer_add_string(out, field.is_hit ? "</mark></dd></div>" : "</dd></div>");
}

static bool is_in_name(const value *row, const value *member)
{
    return member == item_id(row) || member == item_name(row);
}

static void add_fields(buffer *out, const reading *document, const value *row, const value *culprit)
{
    size_t count = 0;
    for (size_t i = 0; i < value_length(row); i++) {
        const value *member = value_member_at(row, i);
        if (!value_is_container(member) &&
            (member == culprit || (!is_in_name(row, member) && count++ < MOST_FIELDS)))
            add_field(out, document,
                      (shown_field){value_span(value_key_at(row, i)), .member = member,
                                    .is_hit = member == culprit});
    }
}

/* The cells of a table's row, from left to right. */
typedef struct {
    shown_field each[MOST_CELLS + 1];
    size_t count;
    bool has_hit;
} cell_strip;

/* Adds the cell under `key` to the strip. Cells are known by their places, since the rule may have
 * seen copies of their values. A blank one is shown only if it is the one at fault. */
static void offer_cell(cell_strip *strip, const reading *sheet, const value *row, span key,
                       span blamed_cell)
{
    sheet_field found = wording_find_field(sheet, row, key);
    shown_field field = {key, found.heading, value_get(row, key), .column = found.at.column,
                         .is_hit = !strip->has_hit && span_is(blamed_cell, found.cell.text)};
    bool is_worth_room = field.member && !is_in_name(row, field.member) &&
                         strip->count - strip->has_hit < MOST_CELLS;
    if (!found.has_cell || !(field.is_hit || is_worth_room))
        return;
    if (field.member && value_is_container(field.member))
        field.written = sheet->legend->text_in(sheet->legend, row, field.column);
    size_t place = strip->count++;
    for (; place && strip->each[place - 1].column > field.column; place--)
        strip->each[place] = strip->each[place - 1];
    strip->each[place] = field;
    strip->has_hit |= field.is_hit;
}

/* Adds the cells of a sheet's row, and returns whether there was any to show. A finding on the
 * whole row stands at its first cell, but that cell is not marked. */
static bool add_cells(buffer *out, const reading *sheet, column_rules columns, blamed_value blamed,
                      const value *row, kept_finding *kept)
{
    buffer first = {0};
    cell_strip strip = {0};
    sheet->source.places->find(sheet->source.places, row->offset, &first);
    bool is_whole = blamed.is_container && span_equals(buffer_span(&first), kept->place);
    for (size_t i = 0; i < columns.count; i++)
        offer_cell(&strip, sheet, row, columns.each[i].field, is_whole ? SPAN("") : kept->place);
    for (size_t i = 0; i < strip.count; i++)
        add_field(out, sheet, strip.each[i]);
    kept->is_about_whole_row = is_whole;
    out->failed |= first.failed;
    buffer_free(&first);
    return strip.count > 0;
}

static bool take_plain_naming(span *message, const reading *document, const value *row)
{
    phrase name = wording_row(document, row);
    return name.text[0] && span_take(message, name.text) && span_take(message, ": ");
}

static bool take_naming_of_change(span *message, const value *row)
{
    if (!item_id(row) || !span_take(message, value_show_bare(item_id(row)).text))
        return false;
    if (item_name(row) && span_take(message, " "))
        span_take(message, value_show(item_name(row)).text);
    return span_take(message, ": ");
}

size_t row_length_of_naming(const reading *document, const value *row, span message)
{
    span rest = message;
    if (take_plain_naming(&rest, document, row))
        return message.length - rest.length;
    rest = message;
    return take_naming_of_change(&rest, row) ? message.length - rest.length : 0;
}

static span keep_html(rule_tally *tally, buffer *html)
{
    span kept = tally_copy(tally, buffer_span(html));
    tally->failed |= html->failed;
    buffer_free(html);
    *html = (buffer){0};
    return kept;
}

OWN_FRAME void describe_row(rule_tally *tally, const reading *document, blamed_value blamed,
                            const value *row, kept_finding *kept)
{
    buffer html = {0};
    row_add_name(&html, row);
    kept->row_name = keep_html(tally, &html);
    const value *id = item_id(row);
    bool has_cells =
        document->legend &&
        add_cells(&html, document, tally->rules->input.table.columns, blamed, row, kept);
    if (!has_cells && (document->source.places || blamed.is_container))
        add_fields(&html, document, row, blamed.address);
    kept->naming_length = row_length_of_naming(document, row, kept->message);
    kept->row_fields = keep_html(tally, &html);
    if (document->family == FAMILY_SCHEDULE && value_is(id, VALUE_TEXT) &&
        span_equals(value_span(id), kept->place))
        kept->place = SPAN("");
}

OWN_FRAME void describe_field(rule_tally *tally, const reading *document, const value *key,
                              const value *member, kept_finding *kept)
{
    buffer html = {0};
    buffer_add_string(&html, "<b class=\"key\">");
    html_add_key(&html, value_span(key));
    buffer_add_string(&html, "</b>");
    kept->row_name = keep_html(tally, &html);
    if (document->source.places)
        add_field(
            &html, document,
            (shown_field){value_span(key),
                          wording_find_field(document, &document->root, value_span(key)).heading,
                          member, .is_hit = true});
    kept->row_fields = keep_html(tally, &html);
}
