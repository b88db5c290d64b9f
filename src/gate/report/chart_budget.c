/* A budget's largest lines against its total. The arithmetic is exact, as the rules' is. */
#include "gate/report/charts.h"

#include "base/decimal.h"
#include "gate/report/markup.h"
#include "model/show.h"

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
} budget;

static bool read_number(const value *node, decimal *number)
{
    return value_is(node, VALUE_NUMBER) && decimal_parse(value_span(node), number);
}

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
        if (!read_number(value_get(line.row, SPAN("amount")), &line.amount))
            continue;
        chart->count++;
        chart->is_summed = chart->is_summed && decimal_add(chart->sum, line.amount, &chart->sum);
        offer(chart, line);
    }
    chart->stated_total = value_get(root, SPAN("total"));
    if (!read_number(chart->stated_total, &chart->total)) {
        chart->stated_total = NULL;
        chart->total = chart->is_summed ? chart->sum : decimal_of(0);
    }
}

static void add_amount(buffer *out, decimal amount)
{
    shown digits = decimal_show(decimal_abs(amount));
    size_t whole = (size_t)(ascii_skip_digits(digits.text) - digits.text);
    buffer_add_string(out, amount.coefficient < 0 ? "&minus;" : "");
    for (size_t i = 0; digits.text[i]; i++) {
        buffer_add_string(out, i && i < whole && (whole - i) % 3 == 0 ? "," : "");
        buffer_add_byte(out, digits.text[i]);
    }
}

/* In hundredths of a per cent, and without its sign. False if there is nothing to compare with. */
static bool share_of(decimal amount, decimal total, int64_t *share)
{
    if (!total.coefficient)
        return false;
    decimal ratio = decimal_abs(decimal_divide(amount, total));
    ratio.exponent += 4;
    return decimal_compare(ratio, decimal_of(INT32_MAX)) < 0 &&
           decimal_to_whole(decimal_rounded(ratio, 0), share);
}

/* What follows a row's name. */
static void add_bar(buffer *out, const budget *chart, decimal amount, const char *colour)
{
    int64_t share = 0;
    bool has_share = share_of(amount, chart->total, &share);
    buffer_printf(out, "</div><div class=\"track\"><i class=\"%s%s\" style=\"width:", colour,
                  amount.coefficient < 0 ? " hollow" : "");
    chart_add_percent(out, share < WHOLE ? share : WHOLE);
    buffer_add_string(out, "\"></i></div><div class=\"figure\">");
    add_amount(out, amount);
    buffer_add_string(out, "<small>");
    if (has_share) {
        bool is_opposed = (amount.coefficient < 0) != (chart->total.coefficient < 0) && share >= 5;
        buffer_printf(out, "%s%d.%d%%", is_opposed ? "&minus;" : "", (int)((share + 5) / 100),
                      (int)((share + 5) / 10 % 10));
    }
    buffer_add_string(out, "</small></div></div>\n");
}

static void add_others(buffer *out, const budget *chart)
{
    decimal rest = chart->sum;
    bool is_known = chart->is_summed && chart->count > chart->shown_count;
    for (size_t i = 0; is_known && i < chart->shown_count; i++)
        is_known = decimal_add(rest, decimal_negated(chart->largest[i].amount), &rest);
    if (!is_known)
        return;
    buffer_add_string(out, "<div class=\"row\"><div>");
    markup_add_count(out, chart->count - chart->shown_count, "other line");
    add_bar(out, chart, rest, "done");
}

static void add_totals(buffer *out, const budget *chart)
{
    bool differs = chart->stated_total && decimal_compare(chart->sum, chart->total) != 0;
    if (chart->is_summed && (differs || !chart->stated_total)) {
        buffer_add_string(out, "<div class=\"row total\"><div>Sum of the lines");
        add_bar(out, chart, chart->sum, differs ? "warn" : "whole");
    }
    if (chart->stated_total) {
        buffer_add_string(out, "<div class=\"row total\"><div>Stated total");
        add_bar(out, chart, chart->total, "whole");
    }
}

void chart_add_budget(buffer *out, const chart_source *source)
{
    const value *items = value_get(source->root, SPAN("items"));
    const value *currency = value_get(source->root, SPAN("currency"));
    budget chart = {.is_summed = true};
    if (value_is(items, VALUE_LIST))
        read_budget(&chart, source->root, items);
    if (!chart.count)
        return;
    buffer_add_string(out, "<h2>Largest lines</h2><p class=\"lead\">");
    markup_add_count(out, chart.count, "line");
    if (value_is(currency, VALUE_TEXT))
        markup_wrap(out, ", in ", span_of(value_show_bare(currency).text), "");
    buffer_add_string(out, ". Each bar is a share of the total.</p><div class=\"chart shares\">\n");
    for (const budget_line *line = chart.largest; line < chart.largest + chart.shown_count;
         line++) {
        grade level = rows_grade(source->rows, line->row);
        buffer_add_string(out, "<div class=\"row\"><div>");
        size_t start = out->length;
        rows_add_name(out, line->row);
        if (out->length == start)
            buffer_printf(out, "Line %zu", (size_t)(line->row - value_item(items, 0)) + 1);
        if (level != GRADE_PASS)
            buffer_printf(out, "<small class=\"%s\">%s</small>", grade_class(level),
                          level == GRADE_WARN ? "Has a warning" : "Has a failure");
        add_bar(out, &chart, line->amount, level == GRADE_PASS ? "plain" : grade_class(level));
    }
    add_others(out, &chart);
    add_totals(out, &chart);
    buffer_add_string(out, "</div>\n");
}
