/* A budget's largest lines, and those with findings, against its total. The arithmetic is exact, as
 * the rules' is. */
#include "gate/report/charts.h"

#include "gate/report/html_parts.h"
#include "gate/report/html_values.h"
#include "gate/report/markup.h"
#include "gate/report/row_fields.h"

enum { MOST_LINES = 12 };

typedef struct {
    const value *row;
    decimal amount;
} budget_line;

typedef struct {
    budget_line largest[MOST_LINES];
    size_t shown_count, count;
    decimal sum;
    bool is_summed; /* false if the sum has too many digits */
    decimal total;
    const value *stated_total;
    const value *items;
    const reading *document;
    size_t drawn_count;
    decimal undrawn; /* the sum of the lines that have no row of their own */
} budget;

/* Keeps the line if it is among the largest so far. */
static void offer(budget *chart, budget_line line)
{
    size_t place = chart->shown_count;
    for (; place && decimal_compare(decimal_abs(line.amount),
                                    decimal_abs(chart->largest[place - 1].amount)) > 0;
         place--)
        if (place < MOST_LINES)
            chart->largest[place] = chart->largest[place - 1];
    if (place < MOST_LINES)
        chart->largest[place] = line;
    chart->shown_count += chart->shown_count < MOST_LINES;
}

static void read_budget(budget *chart, const value *root, const value *items)
{
    for (size_t i = 0; i < value_length(items); i++) {
        budget_line line = {.row = value_item(items, i)};
        if (!value_to_decimal(value_get(line.row, SPAN("amount")), &line.amount))
            continue;
        chart->count++;
        chart->is_summed = chart->is_summed && decimal_add(chart->sum, line.amount, &chart->sum);
        offer(chart, line);
    }
    chart->stated_total = value_get(root, SPAN("total"));
    if (!value_to_decimal(chart->stated_total, &chart->total)) {
        chart->stated_total = NULL;
        chart->total = chart->is_summed ? chart->sum : decimal_of(0);
    }
}

/* Gives an amount's share of the total, in hundredths of a per cent and without its sign. Returns
 * false if the total is zero, or the share is too large to show. */
static bool share_of(decimal amount, decimal total, int64_t *share)
{
    if (!total.coefficient)
        return false;
    decimal ratio = decimal_abs(decimal_divide(amount, total));
    ratio.exponent += 4;
    return decimal_compare(ratio, decimal_of(INT32_MAX)) < 0 &&
           decimal_to_whole(decimal_rounded(ratio, 0), share);
}

/* Adds the cells that follow a row's name: the bar, the amount and the share. */
static void add_bar(buffer *out, const budget *chart, decimal amount, const char *colour)
{
    int64_t share = 0;
    bool has_share = share_of(amount, chart->total, &share);
    buffer_printf(out, "</th><td class=\"track\"><i class=\"%s%s\" style=\"width:", colour,
                  amount.coefficient < 0 ? " hollow" : "");
    chart_add_percent(out, share < WHOLE ? share : WHOLE);
    buffer_add_string(out, "\"></i></td><td class=\"figure\">");
    html_add_amount(out, chart->document, amount);
    buffer_add_string(out, "</td><td class=\"figure\">");
    if (has_share) {
        bool is_opposed = (amount.coefficient < 0) != (chart->total.coefficient < 0) && share >= 5;
        int64_t tenths = (share + 5) / 10;
        html_add_decimal(out, chart->document, (decimal){is_opposed ? -tenths : tenths, -1});
        buffer_add_byte(out, '%');
    }
    buffer_add_string(out, "</td></tr>\n");
}

static const char *colour_of(const chart_source *source, const value *row, const char *usual)
{
    grade level = rows_grade(source->rows, row);
    return level <= GRADE_WARN ? grade_class(level) : usual;
}

static void add_line(buffer *out, const chart_source *source, budget *chart, budget_line line)
{
    buffer_add_string(out, "<tr class=\"row\"");
    rows_add_anchor(out, source->rows, line.row);
    buffer_add_string(out, "><th scope=\"row\">");
    size_t start = out->length;
    row_add_name(out, line.row);
    if (out->length == start)
        buffer_printf(out, "Line %zu", (size_t)(line.row - value_item(chart->items, 0)) + 1);
    rows_add_marks(out, source->rows, line.row);
    add_bar(out, chart, line.amount, colour_of(source, line.row, "plain"));
    chart->drawn_count++;
    chart->is_summed = chart->is_summed &&
                       decimal_add(chart->undrawn, decimal_negated(line.amount), &chart->undrawn);
}

static bool is_among_largest(const budget *chart, const value *row)
{
    for (size_t i = 0; i < chart->shown_count; i++)
        if (chart->largest[i].row == row)
            return true;
    return false;
}

static void add_lines(buffer *out, const chart_source *source, budget *chart)
{
    chart->undrawn = chart->sum;
    for (size_t i = 0; i < chart->shown_count; i++)
        add_line(out, source, chart, chart->largest[i]);
    for (size_t i = 0; i < value_length(chart->items) && chart->drawn_count < LIMIT_CHART_ROWS;
         i++) {
        budget_line line = {.row = value_item(chart->items, i)};
        if (rows_marks(source->rows, line.row) && !is_among_largest(chart, line.row) &&
            value_to_decimal(value_get(line.row, SPAN("amount")), &line.amount))
            add_line(out, source, chart, line);
    }
    if (!chart->is_summed || chart->count == chart->drawn_count)
        return;
    buffer_add_string(out, "<tr class=\"row\"><th scope=\"row\">");
    markup_add_count(out, chart->count - chart->drawn_count, "other line");
    add_bar(out, chart, chart->undrawn, "done");
}

static void add_totals(buffer *out, const chart_source *source, const budget *chart)
{
    bool differs = chart->stated_total && decimal_compare(chart->sum, chart->total) != 0;
    if (chart->is_summed && (differs || !chart->stated_total)) {
        buffer_add_string(out, "<tr class=\"row total\"><th scope=\"row\">Sum of the lines");
        add_bar(out, chart, chart->sum, "whole");
    }
    if (chart->stated_total) {
        buffer_add_string(out, "<tr class=\"row total\"");
        rows_add_anchor(out, source->rows, chart->stated_total);
        buffer_add_string(out, "><th scope=\"row\">Stated total");
        rows_add_marks(out, source->rows, chart->stated_total);
        add_bar(out, chart, chart->total, colour_of(source, chart->stated_total, "whole"));
    }
}

static void add_amount_figure(const chart_source *source, const char *label, decimal amount)
{
    figure_begin(source->figures, label, "");
    html_add_amount(source->figures, source->document, amount);
    figure_end(source->figures);
}

/* A draft keeps its markups apart from its lines, and its total holds both. */
static void add_figures(const chart_source *source, const budget *chart)
{
    const value *root = source->judged->root;
    decimal markups;
    decimal rest;
    figure_add_stated(source, "Stated total", chart->stated_total, true);
    if (chart->is_summed)
        add_amount_figure(source, "Sum of the lines", chart->sum);
    if (figure_sum(value_get(root, SPAN("markups")), "amount", &markups))
        add_amount_figure(source, "Markups", markups);
    if (chart->stated_total && chart->is_summed && decimal_add(chart->sum, markups, &rest) &&
        decimal_add(chart->total, decimal_negated(rest), &rest) &&
        decimal_rounded(rest, 2).coefficient)
        add_amount_figure(source,
                          rest.coefficient < 0 ? "The total is lower by" : "The total is higher by",
                          decimal_abs(rest));
    figure_add_stated(source, "Baseline total", value_get(root, SPAN("baseline_total")), true);
}

void chart_add_budget(buffer *out, chart_source *source)
{
    const value *root = source->judged->root;
    const value *currency = value_get(root, SPAN("currency"));
    budget chart = {
        .is_summed = true, .document = source->document, .items = value_get(root, SPAN("items"))};
    if (value_is(chart.items, VALUE_LIST))
        read_budget(&chart, root, chart.items);
    if (!chart.count)
        return;
    source->has_amounts = true;
    add_figures(source, &chart);
    buffer_add_string(out, "<h2>Largest lines</h2><p class=\"lead\">");
    markup_add_count(out, chart.count, "line");
    if (value_is(currency, VALUE_TEXT)) {
        buffer_add_string(out, ", in ");
        html_add_written(out, currency);
    }
    buffer_add_string(out, ". The largest come first, and then others that have findings.</p>"
                           "<table class=\"chart shares\"><thead><tr><th>Line</th>"
                           "<th>Against the total</th><th class=\"figure\">Amount</th>"
                           "<th class=\"figure\">Share</th></tr></thead><tbody>\n");
    add_lines(out, source, &chart);
    add_totals(out, source, &chart);
    buffer_add_string(out, "</tbody></table>\n");
}
