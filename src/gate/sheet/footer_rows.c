#include "gate/sheet/footer_rows.h"

#include "base/pieces.h"
#include "gate/sheet/spelling.h"

static const cell *cell_of_field(const table_layout *layout, const sheet_row *row,
                                 const char *field)
{
    return layout_field_cell(layout, row, rules_find(layout->rules, field));
}

static bool is_label(const cell *in)
{
    return in->kind == CELL_TEXT && ascii_is_letter(in->bytes[0]) &&
           !spelling_currency(cell_text(in)).length;
}

const cell *footer_stray_name(const table_layout *layout, const sheet_row *row)
{
    enum { MOST_CELLS = 3 };
    if (layout->mapping->kind != TABLE_COSTS || row->count < 2 || row->count > MOST_CELLS ||
        (row->count == MOST_CELLS && !cell_shows_percent(&row->cells[1])))
        return NULL;
    bool is_footer = !cell_of_field(layout, row, "description") &&
                     !cell_of_field(layout, row, "code") &&
                     cell_of_field(layout, row, "amount") == &row->cells[row->count - 1];
    return is_footer && is_label(row->cells) ? row->cells : NULL;
}

/* Reads the cell beside a label as a percentage. A rate of tax may also be a bare fraction, as in
 * 0.2. */
static bool read_rate(const cell *label, const cell *rate, decimal *percent)
{
    if (footer_percent_of(rate, percent))
        return true;
    if (!spelling_has_word(cell_text(label), "tax vat gst hst") ||
        !decimal_parse(cell_text(rate), percent) || decimal_compare(*percent, decimal_of(1)) >= 0)
        return false;
    percent->exponent += 2;
    return true;
}

bool footer_states_rate(const table_layout *layout, const sheet_row *row, decimal *percent)
{
    return layout->mapping->kind == TABLE_COSTS && row->count == 2 &&
           spelling_has_word(cell_text(row->cells), "rate percent percentage") &&
           cell_of_field(layout, row, "amount") == &row->cells[1] &&
           read_rate(row->cells, &row->cells[1], percent);
}

static bool is_in_figure(char c)
{
    return ascii_is_digit(c) || c == '.' || c == ',';
}

/* The figure before the first percent sign, as in "Overhead (7.5%)". */
static bool read_percent_in(span text, decimal *percent)
{
    span before = span_take_until(&text, '%');
    if (text.bytes == before.bytes + before.length)
        return false;
    before = span_trimmed(before);
    size_t start = before.length;
    while (start && is_in_figure(before.bytes[start - 1]))
        start--;
    span figure = span_after(before, start);
    int64_t whole;
    int64_t fraction = 0;
    if (!span_take_number(&figure, &whole))
        return false;
    size_t places = figure.length ? figure.length - 1 : 0;
    figure = span_after(figure, figure.length > 0);
    if (places && (!span_take_number(&figure, &fraction) || figure.length))
        return false;
    return decimal_add(decimal_of(whole), (decimal){fraction, -(int64_t)places}, percent);
}

bool footer_percent_of(const cell *in, decimal *percent)
{
    return in && (in->is_percent ? decimal_parse(cell_text(in), percent)
                                 : read_percent_in(cell_text(in), percent));
}
