#include "gate/sheet/percentages.h"

#include "base/pieces.h"

/* A mapping cannot say that a number is an amount, so amounts are known by their fields' names.
 * Some, such as `completed`, are amounts only in the company of another field. */
static const struct {
    const char *company, *fields;
} known_amounts[] = {
    {NULL, "amount cost price total_cost total_amount total_price betrag"},
    {"amount", "baseline total baseline_total contingency_base"},
    {"scheduled", "previous this_period stored retainage original_contract_sum change_orders "
                  "contract_sum cover_completed cover_retainage earned previous_certificates "
                  "payment_due balance_to_finish"},
    {"balance", "scheduled completed balance"},
    {"bac", "bac pv ev ac etc eac"},
    {"deaths", "employees hours deaths days_away_cases restricted_cases other_cases days_away "
               "days_restricted injuries skin_disorders respiratory_conditions poisonings "
               "hearing_loss other_illnesses"},
};

/* A number this large that has no percent sign is taken for an amount. */
enum { LEAST_SURE_AMOUNT = 1000 };

/* What is known of a table, for telling its amounts from its percentages. */
typedef struct {
    used_cells *table;
    bool has_quantities;
    bool has_company[COUNT_OF(known_amounts)]; /* it has that row's `company` */
    size_t quantity, rate, amount, unit;       /* the rules of a priced line, or NO_COLUMN */
} percent_search;

static percent_search search_start(used_cells *table)
{
    column_rules rules = table->layout->rules;
    percent_search search = {
        table, .quantity = rules_find(rules, "quantity"), .rate = rules_find(rules, "rate"),
        .amount = rules_find(rules, "amount"), .unit = rules_find(rules, "unit")};
    for (size_t i = 0; i < COUNT_OF(known_amounts); i++)
        search.has_company[i] =
            !known_amounts[i].company || rules_find(rules, known_amounts[i].company) != NO_COLUMN;
    for (size_t i = 0; i < rules.count; i++)
        search.has_quantities |= spelling_has_word(rules.each[i].field, "quantity qty menge");
    return search;
}

static bool is_known_amount(const percent_search *search, span field)
{
    for (size_t i = 0; i < COUNT_OF(known_amounts); i++)
        if (search->has_company[i] && span_is_among(field, known_amounts[i].fields))
            return true;
    return false;
}

static bool speaks_of_percent(span name)
{
    return (name.length && memchr(name.bytes, '%', name.length)) ||
           spelling_has_word(name, "pct percent percentage prozent ratio share progress complete "
                                   "probability index cpi spi");
}

static cell_place cell_of(const percent_search *search, const sheet_row *row, size_t rule)
{
    return rule == NO_COLUMN ? (cell_place){row, NULL} : used_cell(search->table, row, rule);
}

/* Reads a cell's number, and returns false if it has none or that is zero. Zero, and so a dash, is
 * the same as an amount and as a percentage. */
static bool read_figure(used_cells *table, cell_place place, const column_rule *rule,
                        decimal *number)
{
    return place.in && cells_read_number(&table->cells, place, rule, number) && number->coefficient;
}

static bool is_percentage(used_cells *table, cell_place place, const column_rule *rule)
{
    decimal number;
    return place.in && cell_shows_percent(place.in) && read_figure(table, place, rule, &number);
}

static void refuse(used_cells *table, cell_place place, const column_rule *rule, const char *repair)
{
    errata_note(table->cells.errata, ERRATUM_PERCENT_AS_AMOUNT);
    unreadable_add(&table->cells.unreadable, place, FLAW_PERCENTAGE,
                   "%s%s is a percentage, but %s is read as a plain number; %s",
                   text_show(cell_text(place.in)).text, place.in->is_percent ? "%" : "",
                   text_show(rule->field).text, repair);
}

typedef struct {
    size_t percentages, others;
    bool has_sure_amount;
} column_tally;

static column_tally tally_column(const percent_search *search, size_t rule)
{
    const table_layout *layout = search->table->layout;
    column_tally tally = {0};
    for (const sheet_row *row = layout->body; row < layout->end; row++) {
        cell_place place = cell_of(search, row, rule);
        decimal number;
        if (!read_figure(search->table, place, &layout->rules.each[rule], &number))
            continue;
        bool is_other = !cell_shows_percent(place.in);
        *(is_other ? &tally.others : &tally.percentages) += 1;
        tally.has_sure_amount |=
            is_other && (decimal_compare(decimal_abs(number), decimal_of(LEAST_SURE_AMOUNT)) >= 0 ||
                         spelling_currency(cell_text(place.in)).length);
    }
    return tally;
}

/* Whether a column holds rates or quantities. A percentage is at home there, since an estimate
 * gives a markup so. */
static bool is_factor(const percent_search *search, span field, span title)
{
    const char *words = search->has_quantities
                            ? "rate quantity qty menge factor unit einzelpreis price"
                            : "rate quantity qty factor";
    return (spelling_has_word(field, words) || spelling_has_word(title, words)) &&
           !spelling_has_word(field, "amount total extended") &&
           !mapping_totals(search->table->layout->mapping, field);
}

/* Whether a column is one of amounts, by its field, by its heading, or else by most of its
 * cells. */
static bool holds_amounts(const percent_search *search, size_t rule)
{
    const table_layout *layout = search->table->layout;
    span field = layout->rules.each[rule].field;
    const cell *above = layout->header ? layout_cell(layout, layout->header, rule).in : NULL;
    span title = above ? cell_text(above) : SPAN("");
    column_tally tally = tally_column(search, rule);
    if (is_known_amount(search, field) && !is_factor(search, field, SPAN("")))
        return tally.others || !speaks_of_percent(title);
    if (speaks_of_percent(field) || speaks_of_percent(title) || is_factor(search, field, title))
        return false;
    return tally.has_sure_amount || tally.others >= tally.percentages;
}

/* Whether a line's amount took a percentage for a whole number. 10 at 50% comes to 5, so an amount
 * near 500 did. */
static bool is_priced_as_whole(const percent_search *search, const sheet_row *row)
{
    const size_t rules[] = {search->quantity, search->rate, search->amount};
    decimal numbers[COUNT_OF(rules)];
    const cell *unit = cell_of(search, row, search->unit).in;
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (rules[i] == NO_COLUMN ||
            !read_figure(search->table, cell_of(search, row, rules[i]),
                         &search->table->layout->rules.each[rules[i]], &numbers[i]))
            return false;
    decimal tenth;
    if ((unit && span_is(cell_text(unit), "%")) ||
        !decimal_multiply(numbers[0], numbers[1], &tenth))
        return false;
    tenth.exponent--;
    return decimal_compare(decimal_abs(numbers[2]), decimal_abs(tenth)) > 0;
}

static const sheet_row *next_percentage(const percent_search *search, const sheet_row *row,
                                        size_t rule)
{
    const table_layout *layout = search->table->layout;
    while (row < layout->end &&
           !is_percentage(search->table, cell_of(search, row, rule), &layout->rules.each[rule]))
        row++;
    return row < layout->end ? row : NULL;
}

static void check_column(const percent_search *search, size_t index)
{
    const table_layout *layout = search->table->layout;
    const column_rule *rule = &layout->rules.each[index];
    const sheet_row *row = next_percentage(search, layout->body, index);
    bool is_of_amounts = row && holds_amounts(search, index);
    bool is_multiplied = index == search->quantity || index == search->rate;
    for (; row; row = next_percentage(search, row + 1, index)) {
        if (is_of_amounts)
            refuse(search->table, cell_of(search, row, index), rule,
                   "write the amount that it comes to, or if the column holds percentages, put % "
                   "in its heading and in each cell");
        else if (is_multiplied && is_priced_as_whole(search, row))
            refuse(search->table, cell_of(search, row, index), rule,
                   "its line is priced as if it had no % sign, so remove the sign or correct the "
                   "amount");
    }
}

static void check_labels(const percent_search *search)
{
    used_cells *table = search->table;
    column_rules rules = table->layout->mapping->labels;
    for (size_t i = 0; i < rules.count; i++) {
        cell_place place = table->labels.values[i];
        const column_rule *rule = &rules.each[i];
        if (is_percentage(table, place, rule) && is_known_amount(search, rule->field))
            refuse(table, place, rule, "write the amount that it comes to");
    }
}

void percentages_check(used_cells *table)
{
    percent_search search = search_start(table);
    check_labels(&search);
    for (size_t i = 0; i < table->layout->rules.count; i++) {
        column_type type = table->layout->rules.each[i].type;
        if (type == COLUMN_NUMBER || type == COLUMN_AS_STORED)
            check_column(&search, i);
    }
}
