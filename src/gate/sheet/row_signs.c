#include "gate/sheet/row_signs.h"

#include "base/pieces.h"
#include "gate/sheet/footer_rows.h"
#include "gate/sheet/spelling.h"
#include "model/placeholder.h"

enum { LONGEST_LABEL = 120 };

static size_t find_either(column_rules rules, const char *first, const char *second)
{
    return rules_find(rules, first) != NO_COLUMN ? rules_find(rules, first)
                                                 : rules_find(rules, second);
}

/* The rule that stands for a row's amount: the first column of numbers that must be there and has a
 * total, or else the field `amount`. */
static size_t find_amount(const table_layout *layout)
{
    for (size_t i = 0; i < layout->rules.count; i++)
        if (layout->rules.each[i].type == COLUMN_NUMBER && !layout->rules.each[i].is_optional &&
            mapping_totals(layout->mapping, layout->rules.each[i].field))
            return i;
    return rules_find(layout->rules, "amount");
}

/* Whether a row needs this column to count as a line. A policy may demand any column of a register,
 * but a finding is known by its rating and its status. */
static bool is_essential(const table_layout *layout, const column_rule *rule)
{
    return !rule->is_optional && (layout->mapping->kind != TABLE_REGISTER ||
                                  span_is_among(rule->field, "severity likelihood status"));
}

bool row_signs_start(row_signs *signs, const table_layout *layout, arena *pool)
{
    column_rules rules = layout->rules;
    *signs = (row_signs){layout,
                         .id = find_either(rules, "id", "code"),
                         .name = find_either(rules, "description", "name"),
                         .amount = find_amount(layout),
                         .quantity = rules_find(rules, "quantity"),
                         .rate = rules_find(rules, "rate")};
    for (size_t i = 0; i < rules.count; i++) {
        signs->has_figures |=
            is_essential(layout, &rules.each[i]) && rule_holds_figures(&rules.each[i]);
        if (layout->places[i] != NO_COLUMN && layout->places[i] > signs->last_column)
            signs->last_column = layout->places[i];
    }
    bool ok = header_fitter_start(&signs->fitter, layout->mapping, pool);
    evidence_choose_reading(&signs->fitter.seen, layout->mapping, layout->body, layout->end);
    return ok;
}

bool row_signs_finish(row_signs *signs)
{
    header_fitter_free(&signs->fitter);
    return !signs->fitter.lacks_memory;
}

static const cell *cell_of(const row_signs *signs, const sheet_row *row, size_t rule)
{
    return layout_field_cell(signs->layout, row, rule);
}

/* Whether a label calls its row a sum. "Total" must be the first word or the last, apart from any
 * in brackets. "Sum" must stand alone, since a lump sum and a provisional sum are lines. "Carried
 * forward" counts too, since a page of a bill ends in that. */
static bool names_sum(span text)
{
    static const char words[] = "total totals subtotal subtotals summe gesamt gesamtsumme "
                                "zwischensumme totale subtotale totaal subtotaal totaux";
    bool is_carried = spelling_has_word(text, "carried");
    span_take_while(&text, ascii_is_no_letter);
    text = span_take_until(&text, '(');
    span first = span_take_while(&text, ascii_is_letter);
    span last = first;
    size_t count = 1;
    for (span_take_while(&text, ascii_is_no_letter); text.length;
         span_take_while(&text, ascii_is_no_letter)) {
        last = span_take_while(&text, ascii_is_letter);
        first = count++ == 1 && span_is_among_ignoring_case(first, "sub grand sous") ? last : first;
    }
    return span_is_among_ignoring_case(first, words) || span_is_among_ignoring_case(last, words) ||
           (is_carried && span_is_among_ignoring_case(last, "forward fwd summary collection")) ||
           (count == 1 && span_is_among_ignoring_case(first, "sum"));
}

const cell *row_sum_label(row_signs *signs, const sheet_row *row)
{
    const cell *name = cell_of(signs, row, signs->name);
    const cell *id = cell_of(signs, row, signs->id);
    for (const cell *each = row->cells;
         each < row->cells + row->count && each->column <= signs->last_column; each++)
        if (each->kind == CELL_TEXT && each->length <= LONGEST_LABEL &&
            (!name || each == name || each == id) && names_sum(cell_text(each)))
            return each;
    return NULL;
}

double row_figure_under(row_signs *signs, const sheet_row *row, size_t rule)
{
    double number;
    evidence_number(&signs->fitter.seen, cell_of(signs, row, rule), &number);
    return number;
}

double row_amount(row_signs *signs, const sheet_row *row)
{
    return row_figure_under(signs, row, signs->amount);
}

bool row_has_quantity_and_rate(const row_signs *signs, const sheet_row *row)
{
    return cell_of(signs, row, signs->quantity) && cell_of(signs, row, signs->rate);
}

static bool is_priced(row_signs *signs, const sheet_row *row)
{
    return evidence_is_number(&signs->fitter.seen, cell_of(signs, row, signs->quantity)) &&
           evidence_is_number(&signs->fitter.seen, cell_of(signs, row, signs->rate));
}

bool row_is_surely_line(row_signs *signs, const sheet_row *row)
{
    const cell *name = cell_of(signs, row, signs->name);
    const cell *id = cell_of(signs, row, signs->id);
    return name && ((id && id != name && !names_sum(cell_text(id))) || is_priced(signs, row));
}

bool row_only_lacks_name(row_signs *signs, const sheet_row *row)
{
    enum { FEWEST_CELLS = 4, COMPARED_ROWS = 4 };
    const cell *amount = cell_of(signs, row, signs->amount);
    if (row == signs->layout->body || row->count < FEWEST_CELLS || row->count + 1 < row[-1].count ||
        !amount || amount->sums_above || cell_of(signs, row, signs->name) ||
        row_sum_label(signs, row))
        return false;
    for (ptrdiff_t back = 1; back <= row - signs->layout->body && back <= COMPARED_ROWS; back++)
        for (const cell *each = row->cells; each < row->cells + row->count; each++) {
            const cell *other = row_cell(row - back, each->column).in;
            if (other && span_equals(cell_text(other), cell_text(each)) &&
                evidence_is_words(&signs->fitter.seen, each))
                return true;
        }
    return false;
}

bool row_has_essentials(row_signs *signs, const sheet_row *row)
{
    for (size_t i = 0; i < signs->layout->rules.count; i++) {
        const column_rule *rule = &signs->layout->rules.each[i];
        const cell *own = is_essential(signs->layout, rule) ? cell_of(signs, row, i) : NULL;
        if (own && (!signs->has_figures ||
                    (rule_holds_figures(rule) &&
                     (own->kind > CELL_FLAG || evidence_is_figure(&signs->fitter.seen, own)))))
            return true;
    }
    return false;
}

static bool says_nothing(row_signs *signs, const cell *in)
{
    double number;
    return !in || spelling_is_dash(cell_text(in)) ||
           (in->kind == CELL_ERROR && span_is(cell_text(in), "#DIV/0!")) ||
           (evidence_number(&signs->fitter.seen, in, &number) && number == 0);
}

/* Whether a row has only zeros and dashes beside its number. Forms come with numbered rows to
 * spare, whose formulas give zero. */
static bool is_spare(row_signs *signs, const sheet_row *row)
{
    const cell *id = cell_of(signs, row, signs->id);
    if (id &&
        (id == cell_of(signs, row, signs->name) || evidence_is_words(&signs->fitter.seen, id)))
        return false;
    for (const cell *each = row->cells;
         each < row->cells + row->count && each->column <= signs->last_column; each++)
        if (each != id && !says_nothing(signs, each))
            return false;
    return true;
}

/* The role of a row that has words in every column that must hold figures, and otherwise ROW_LINE.
 * Known headings repeat the header, as sections often do. Others, after a gap, start another
 * table. */
static row_role role_as_header(row_signs *signs, const sheet_row *row)
{
    const table_layout *layout = signs->layout;
    size_t headings = 0;
    bool are_known = true;
    for (size_t i = 0; i < layout->rules.count; i++) {
        const column_rule *rule = &layout->rules.each[i];
        const cell *own = cell_of(signs, row, i);
        if (!is_essential(layout, rule) || (signs->has_figures && !rule_holds_figures(rule)))
            continue;
        if (!own || own->kind != CELL_TEXT || ascii_is_digit(own->bytes[0]) ||
            !evidence_is_words(&signs->fitter.seen, own) || text_is_placeholder(cell_text(own)))
            return ROW_LINE;
        const cell *above = layout->header ? cell_of(signs, layout->header, i) : NULL;
        are_known = are_known && ((above && headings_are_alike(cell_text(above), cell_text(own))) ||
                                  header_fitter_knows(&signs->fitter, i, cell_text(own)));
        headings++;
    }
    if (headings == 0 || row->count < 2)
        return ROW_LINE;
    if (are_known)
        return ROW_REPEATED_HEADER;
    return signs->has_figures && row_follows_gap(row) && row > layout->body ? ROW_APART : ROW_LINE;
}

row_role row_role_by_signs(row_signs *signs, const sheet_row *row)
{
    return is_spare(signs, row) ? ROW_SPARE : role_as_header(signs, row);
}

static bool is_in_outline(char c)
{
    return ascii_is_digit(c) || c == '.';
}

span row_outline(const row_signs *signs, const sheet_row *row)
{
    const cell *id = cell_of(signs, row, signs->id);
    const cell *name = cell_of(signs, row, signs->name);
    span text = id ? cell_text(id) : name ? cell_text(name) : SPAN("");
    span number = id && id != name ? text : span_take_while(&text, is_in_outline);
    while (number.length > 1 && span_is(span_after(number, number.length - 2), ".0"))
        number.length -= 2;
    number.length -= number.length && number.bytes[number.length - 1] == '.';
    return number;
}

bool outline_is_within(span inner, span outer)
{
    return outer.length && inner.length > outer.length + 1 && span_starts_with(inner, outer) &&
           (inner.bytes[outer.length] == '.' || inner.bytes[outer.length] == '-');
}

/* Whether the row has nothing that is read, apart from its id and its name. A formula that was
 * filled down through a heading gives zero there. */
static bool is_bare(row_signs *signs, const sheet_row *row)
{
    for (size_t i = 0; i < signs->layout->rules.count; i++) {
        const cell *own = i == signs->id || i == signs->name ? NULL : cell_of(signs, row, i);
        if (own && !(own->is_formula && says_nothing(signs, own)))
            return false;
    }
    return true;
}

/* Whether a row heads a section: it is bare, and has only an id, or an amount with no quantity, or
 * a number of an outline that the next row lies within. */
static bool is_heading(row_signs *signs, const sheet_row *row)
{
    const cell *id = cell_of(signs, row, signs->id);
    const cell *name = cell_of(signs, row, signs->name);
    if (!is_bare(signs, row))
        return false;
    if (!signs->has_figures)
        return id && id != name && row->count == 1;
    if (!id || !name || id == name)
        return cell_of(signs, row, signs->amount) && signs->quantity != NO_COLUMN;
    return row + 1 < signs->layout->end &&
           outline_is_within(row_outline(signs, row + 1), row_outline(signs, row));
}

/* Whether a row starts a page with the sum that the page before ended in. If the two differ it
 * stays a line, and the total shows the fault. */
static bool is_brought_forward(row_signs *signs, const sheet_row *row)
{
    enum { SEARCHED_ROWS = 8 };
    const cell *name = cell_of(signs, row, signs->name);
    name = name ? name : row->cells;
    if (!cell_of(signs, row, signs->amount) || cell_of(signs, row, signs->quantity) ||
        !spelling_has_word(cell_text(name), "brought"))
        return false;
    for (ptrdiff_t back = 1; back <= row - signs->layout->body && back <= SEARCHED_ROWS; back++)
        if (row_sum_label(signs, row - back))
            return amounts_are_same(row_amount(signs, row - back), row_amount(signs, row));
    return false;
}

/* Whether a row of a register sums the ratings. It then has no other word than its label, since
 * "Total collapse" is a finding. */
static bool is_sum_of_register(row_signs *signs, const sheet_row *row)
{
    const cell *label = row_sum_label(signs, row);
    if (!label || !row_has_essentials(signs, row))
        return label != NULL;
    for (const cell *each = row->cells; each < row->cells + row->count; each++)
        if (each != label && evidence_is_words(&signs->fitter.seen, each))
            return false;
    return span_is_among_ignoring_case(cell_text(label), "total totals total: sum");
}

row_role row_role_of_line(row_signs *signs, const sheet_row *row)
{
    const cell *amount = cell_of(signs, row, signs->amount);
    if (is_heading(signs, row) || footer_states_rate(signs->layout, row, &(decimal){0}) ||
        is_brought_forward(signs, row) ||
        (amount && amount->sums_below && !row_sum_label(signs, row)))
        return ROW_HEADING;
    if (!signs->has_figures)
        return is_sum_of_register(signs, row) ? ROW_HEADING : ROW_LINE;
    bool is_sum = amount && (amount->sums_above ||
                             (row_sum_label(signs, row) && !row_is_surely_line(signs, row)));
    return is_sum && signs->layout->mapping->subtotal_rows ? ROW_SUBTOTAL : ROW_LINE;
}

bool row_changes_headings(const table_layout *layout, const sheet_row *row)
{
    const sheet_row *header = layout->header;
    size_t last = header->cells[header->count - 1].column;
    for (const cell *each = row->cells + 1; each < row->cells + row->count && each->column <= last;
         each++) {
        const cell *above = row_cell(header, each->column).in;
        size_t rule = 0;
        while (rule < layout->rules.count && layout->places[rule] != each->column)
            rule++;
        if (above && rule == layout->rules.count &&
            !headings_are_alike(cell_text(above), cell_text(each)))
            return row != layout->body;
    }
    return false;
}
