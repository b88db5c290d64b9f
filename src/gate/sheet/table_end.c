#include "gate/sheet/table_end.h"

#include "gate/sheet/spelling.h"

enum { SEARCHED_ABOVE = 30 };

/* The rows of a table, with their roles. Functions here name a row by its index. */
typedef struct {
    row_signs *signs;
    const sheet_row *rows;
    size_t count; /* up to any other table */
    uint8_t *roles;
    const bool *is_claimed;
} table_rows;

static const cell *amount_cell(const table_rows *in, size_t index)
{
    return layout_field_cell(in->signs->layout, &in->rows[index], in->signs->amount);
}

static bool has_amount(const table_rows *in, size_t index)
{
    const cell *amount = amount_cell(in, index);
    return amount && !(amount->kind == CELL_TEXT && spelling_speaks_of_total(cell_text(amount)));
}

static bool is_sum(const table_rows *in, size_t index)
{
    return (in->roles[index] == ROW_SUBTOTAL || in->roles[index] == ROW_TOTAL) &&
           has_amount(in, index);
}

static bool has_word(const table_rows *in, size_t index, const char *words)
{
    const cell *label = row_sum_label(in->signs, &in->rows[index]);
    return label && spelling_has_word(cell_text(label), words);
}

static bool is_named_subtotal(const table_rows *in, size_t index)
{
    return has_word(in, index, "sub subtotal subtotals zwischensumme subtotale subtotaal sous");
}

/* Makes a heading of each line of an outline that equals the sum of the lines within it. If it does
 * not, it stays a line, and the total shows the fault. */
static void find_rolled_up(const table_rows *in)
{
    enum { MOST_LOOKED_AHEAD = 5000 };
    for (size_t i = in->count; i-- > 0;) {
        span outer = in->roles[i] == ROW_LINE ? row_outline(in->signs, &in->rows[i]) : SPAN("");
        double sum = 0;
        for (size_t next = i + 1; next < in->count && next - i < MOST_LOOKED_AHEAD &&
                                  outline_is_within(row_outline(in->signs, &in->rows[next]), outer);
             next++)
            sum += in->roles[next] == ROW_LINE ? row_amount(in->signs, &in->rows[next]) : 0;
        if (sum != 0 && amounts_are_same(sum, row_amount(in->signs, &in->rows[i])) &&
            !row_has_quantity_and_rate(in->signs, &in->rows[i]))
            in->roles[i] = ROW_HEADING;
    }
}

/* The sum of one rule's column, over the lines from `first` to before `end`. */
static double sum_under(const table_rows *in, size_t rule, size_t first, size_t end)
{
    double sum = 0;
    for (size_t i = first; i < end; i++)
        sum += in->roles[i] == ROW_LINE ? row_figure_under(in->signs, &in->rows[i], rule) : 0;
    return sum;
}

static double sum_of_lines(const table_rows *in, size_t first, size_t end)
{
    return sum_under(in, in->signs->amount, first, end);
}

/* Whether the amount of the row `index` is the sum of the lines from `first` to just above it. */
static bool equals_lines(const table_rows *in, size_t first, size_t index)
{
    return amounts_are_same(row_amount(in->signs, &in->rows[index]),
                            sum_of_lines(in, first, index));
}

/* Whether the row is the sum of those above it in each column that must be there. Two columns and
 * two lines are the least that rule out chance. */
static bool sums_every_column(const table_rows *in, size_t index)
{
    const table_layout *layout = in->signs->layout;
    size_t columns = 0;
    for (size_t rule = 0; rule < layout->rules.count; rule++) {
        const column_rule *own = &layout->rules.each[rule];
        if (own->is_optional || own->type != COLUMN_NUMBER ||
            !mapping_totals(layout->mapping, own->field))
            continue;
        double stated = row_figure_under(in->signs, &in->rows[index], rule);
        if (!amounts_are_same(stated, sum_under(in, rule, 0, index)))
            return false;
        columns += stated != 0;
    }
    return columns > 1 && index > 1;
}

/* The index of the last row before `end` that fits, or NO_COLUMN. */
static size_t find_last(const table_rows *in, size_t end, bool (*fits)(const table_rows *, size_t))
{
    while (end-- > 0)
        if (fits(in, end))
            return end;
    return NO_COLUMN;
}

static bool is_priced_line(const table_rows *in, size_t index)
{
    return in->roles[index] == ROW_LINE && row_amount(in->signs, &in->rows[index]) != 0;
}

static bool is_labelled_sum(const table_rows *in, size_t index)
{
    return is_sum(in, index) &&
           (row_sum_label(in->signs, &in->rows[index]) || amount_cell(in, index)->sums_above);
}

static bool is_grand_total(const table_rows *in, size_t index)
{
    return is_sum(in, index) && has_word(in, index, "grand");
}

/* The real total, if the sum `last` only says the same again under a summary of the lines.
 * Otherwise it gives `last`. */
static size_t find_before_summary(const table_rows *in, size_t last)
{
    double amount = row_amount(in->signs, &in->rows[last]);
    double sum = 0;
    for (size_t i = 0; i < last && amount != 0; i++) {
        if (is_sum(in, i) && in->is_claimed[i] && amounts_are_same(amount, sum) &&
            amounts_are_same(amount, row_amount(in->signs, &in->rows[i])))
            return row_follows_gap(&in->rows[i + 1]) && !equals_lines(in, 0, last) ? i : last;
        sum += in->roles[i] == ROW_LINE ? row_amount(in->signs, &in->rows[i]) : 0;
    }
    return last;
}

/* Chooses among the sums that follow the last line. One that is not called a subtotal comes first,
 * then one that meets total_row, then one that equals the lines, and then the later. */
static size_t choose_among_closing(const table_rows *in, size_t first, size_t last)
{
    size_t best = last;
    int best_score = -1;
    double all = sum_of_lines(in, 0, first);
    for (size_t i = first; i <= last; i++) {
        int score = 4 * !is_named_subtotal(in, i) + 2 * in->is_claimed[i] +
                    amounts_are_same(all, row_amount(in->signs, &in->rows[i]));
        if (is_sum(in, i) && score >= best_score) {
            best = i;
            best_score = score;
        }
    }
    return best;
}

/* The index of the total, or NO_COLUMN. As a rule it is the last sum, unless that only closes the
 * last of several sections. */
static size_t choose_total(const table_rows *in)
{
    size_t last = find_last(in, in->count, is_labelled_sum);
    size_t unlabelled = find_last(in, in->count, is_sum);
    bool closes = unlabelled != NO_COLUMN && equals_lines(in, 0, unlabelled);
    if (last == NO_COLUMN || (closes && (!in->is_claimed[last] || !equals_lines(in, 0, last))))
        last = unlabelled;
    if (last == NO_COLUMN || is_grand_total(in, last))
        return last;
    size_t grand = find_last(in, last, is_grand_total);
    if (grand != NO_COLUMN)
        return grand;
    size_t before_summary = find_before_summary(in, last);
    if (before_summary != last)
        return before_summary;
    size_t line = find_last(in, last, is_priced_line);
    size_t total = choose_among_closing(in, line + 1, last);
    size_t earlier = line == NO_COLUMN ? NO_COLUMN : find_last(in, line, is_sum);
    bool is_followed = find_last(in, in->count, is_priced_line) != line;
    bool closes_section = earlier != NO_COLUMN && equals_lines(in, earlier, total) &&
                          !equals_lines(in, 0, total) &&
                          find_last(in, earlier, is_priced_line) != NO_COLUMN;
    if (line == NO_COLUMN && !is_named_subtotal(in, total))
        return total;
    return closes_section || is_named_subtotal(in, total) || (is_followed && !in->is_claimed[total])
               ? NO_COLUMN
               : total;
}

/* Whether a row has one figure where the table demands several, as the numbered lines of a cover
 * do. */
static bool has_lone_figure(const table_rows *in, const sheet_row *row)
{
    const table_layout *layout = in->signs->layout;
    size_t demanded = 0;
    size_t given = 0;
    for (size_t i = 0; in->signs->quantity == NO_COLUMN && i < layout->rules.count; i++) {
        bool is_demanded = rule_demands_figures(&layout->rules.each[i]);
        demanded += is_demanded;
        given += is_demanded && layout_cell(layout, row, i).in;
    }
    return demanded > 1 && given == 1;
}

/* Sets apart the rows under the total. A line that was added there is still a line, and another
 * total is still checked, unless something has ended the table before them. */
static void leave_out_after_total(const table_rows *in, size_t total)
{
    bool is_apart = false;
    double all = sum_of_lines(in, 0, in->count);
    if (find_last(in, total, is_priced_line) == NO_COLUMN ||
        (amounts_are_same(all, row_amount(in->signs, &in->rows[total])) &&
         !equals_lines(in, 0, total)))
        return;
    for (size_t i = total + 1; i < in->count; i++) {
        const sheet_row *row = &in->rows[i];
        bool is_line = in->roles[i] == ROW_LINE && amount_cell(in, i) &&
                       row_is_surely_line(in->signs, row) && !has_lone_figure(in, row);
        bool is_total = is_sum(in, i) && in->is_claimed[i] && row_sum_label(in->signs, row);
        is_apart |= in->roles[i] == ROW_REPEATED_HEADER ||
                    (in->roles[i] == ROW_LINE && !is_line && row_follows_gap(row));
        if (role_is_read(in->roles[i]) && (is_apart || (!is_line && !is_total)))
            in->roles[i] = ROW_APART;
    }
}

/* Sets apart the notes under a table. Those come after the last row that has the essentials, and
 * empty rows or a heading part them from it. */
static void leave_out_notes(const table_rows *in)
{
    size_t end = in->count;
    while (end > 0 &&
           !(role_is_read(in->roles[end - 1]) && row_has_essentials(in->signs, &in->rows[end - 1])))
        end--;
    bool is_apart = false;
    for (size_t i = end; end && i < in->count; i++) {
        is_apart |= row_follows_gap(&in->rows[i]) || in->roles[i] == ROW_HEADING;
        if (is_apart && in->roles[i] == ROW_LINE && !row_is_surely_line(in->signs, &in->rows[i]))
            in->roles[i] = ROW_APART;
    }
}

/* Finds a total whose figure stands to the right of the amounts, and gives its row that role. That
 * happens when its label has taken their column, or the sheet has a column of its own for sums. */
static cell_place find_total_aside(const table_rows *in)
{
    const table_layout *layout = in->signs->layout;
    size_t last = find_last(in, in->count, is_priced_line);
    for (size_t i = last + 1; i < in->count; i++) {
        const sheet_row *row = &in->rows[i];
        const cell *label = row_sum_label(in->signs, row);
        size_t next = row_count_before(row, layout->places[in->signs->amount] + 1);
        if (label && !has_amount(in, i) && !is_named_subtotal(in, i) && next < row->count &&
            !cell_shows_percent(&row->cells[next]) &&
            evidence_is_number(&in->signs->fitter.seen, &row->cells[next])) {
            in->roles[i] = ROW_TOTAL;
            return (cell_place){row, &row->cells[next]};
        }
    }
    return (cell_place){0};
}

/* Finds a total over the header: a figure in the column of the amounts, with a label straight to
 * its left that calls it the total. */
static cell_place find_total_above(row_signs *signs)
{
    const table_layout *layout = signs->layout;
    const sheet_row *row = layout->header;
    for (size_t i = 0; row && row > layout->sheet->rows && i < SEARCHED_ABOVE; i++) {
        cell_place figure = layout_cell(layout, --row, signs->amount);
        if (figure.in && figure.in > row->cells && !row->is_hidden &&
            !cell_is_concealed(figure.in) &&
            (figure.in->kind > CELL_FLAG || evidence_is_number(&signs->fitter.seen, figure.in)) &&
            spelling_has_word(cell_text(figure.in - 1), "total totals gesamt totale totaal"))
            return figure;
    }
    return (cell_place){0};
}

static bool sums_lines_below(const table_rows *in, size_t index)
{
    return in->roles[index] == ROW_HEADING && amount_cell(in, index) &&
           amount_cell(in, index)->sums_below;
}

static void settle_total(const table_rows *in, table_roles *result)
{
    const table_mapping *mapping = in->signs->layout->mapping;
    size_t line = find_last(in, in->count, is_priced_line);
    if (line != NO_COLUMN && find_last(in, in->count, is_sum) == NO_COLUMN &&
        sums_every_column(in, line))
        in->roles[line] = ROW_TOTAL;
    size_t total = choose_total(in);
    for (size_t i = 0; i < in->count; i++)
        if (in->roles[i] == ROW_TOTAL && i != total && (total != NO_COLUMN || has_amount(in, i)))
            in->roles[i] = mapping->subtotal_rows ? ROW_SUBTOTAL : ROW_LINE;
    if (total != NO_COLUMN) {
        in->roles[total] = ROW_TOTAL;
        leave_out_after_total(in, total);
    } else if (find_last(in, in->count, sums_lines_below) == 0 &&
               find_last(in, in->count, is_sum) == NO_COLUMN) {
        in->roles[0] = ROW_TOTAL;
    } else if (span_is(in->signs->layout->rules.each[in->signs->amount].field, "amount")) {
        result->total_aside = find_total_aside(in);
        if (!result->total_aside.in)
            result->total_aside = find_total_above(in->signs);
    }
}

void table_end_settle(row_signs *signs, const bool *is_claimed, table_roles *result)
{
    const table_layout *layout = signs->layout;
    size_t all = (size_t)(layout->end - layout->body);
    const uint8_t *other = memchr(result->each, ROW_APART, all);
    table_rows in = {signs, layout->body, other ? (size_t)(other - result->each) : all,
                     result->each, is_claimed};
    memset(result->each + in.count, ROW_APART, all - in.count);
    if (signs->amount != NO_COLUMN && layout->places[signs->amount] != NO_COLUMN) {
        find_rolled_up(&in);
        if (layout->mapping->total_where && layout->mapping->total_is_optional)
            settle_total(&in, result);
    }
    leave_out_notes(&in);
}
