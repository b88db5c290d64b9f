#include "gate/sheet/markups.h"

#include "gate/sheet/footer_rows.h"

enum { MOST_TRIED_SUBTOTALS = 200 };

void markups_start(markup_bases *bases, const table_layout *layout)
{
    column_rules rules = layout->rules;
    *bases = (markup_bases){layout, rules_find(rules, "quantity"), rules_find(rules, "rate"),
                            rules_find(rules, "unit"), .name = rules_find(rules, "description")};
    bases->is_in_use = layout->mapping->kind == TABLE_COSTS && bases->quantity != NO_COLUMN &&
                       bases->rate != NO_COLUMN;
}

static bool read_member(const value *line, const char *key, decimal *number)
{
    const value *written = value_get(line, span_of(key));
    return value_to_decimal(written, number);
}

/* The search for the percentage and the base that explain one amount. */
typedef struct {
    decimal amount;
    decimal percent, base, miss; /* of the best so far */
    bool is_found, is_shown;
} markup_search;

/* Keeps this percentage and base if they come closer to the amount than the best so far. Signs are
 * ignored, since a discount is often a negative amount at a positive rate. */
static void try_base(markup_search *search, decimal percent, decimal base)
{
    decimal share;
    decimal miss;
    if (!decimal_multiply(percent, base, &share))
        return;
    share.exponent -= 2;
    if (!decimal_add(decimal_abs(share), decimal_negated(decimal_abs(search->amount)), &miss) ||
        (search->is_found &&
         (!base.coefficient || decimal_compare(decimal_abs(miss), search->miss) >= 0)))
        return;
    *search =
        (markup_search){search->amount, percent, base, decimal_abs(miss), true, search->is_shown};
}

static void try_bases(const markup_bases *bases, markup_search *search, decimal percent)
{
    const decimal sums[] = {bases->before_markups, bases->all, bases->plain, bases->section,
                            bases->section_plain};
    const decimal *subtotals = (const decimal *)bases->subtotals.bytes;
    size_t count = bases->subtotals.length / sizeof *subtotals;
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        try_base(search, percent, sums[i]);
    for (size_t i = count; i > 0 && count - i < MOST_TRIED_SUBTOTALS; i--)
        try_base(search, percent, subtotals[i - 1]);
}

static bool shows_percent(const markup_bases *bases, const sheet_row *row, size_t rule)
{
    const cell *own = layout_field_cell(bases->layout, row, rule);
    return own && cell_shows_percent(own);
}

/* Finds the percentage of a line that is not priced: in its name, in place of a unit, or in a row
 * of its own above. */
static bool find_stated_percent(const markup_bases *bases, const sheet_row *row, decimal *percent)
{
    const table_layout *layout = bases->layout;
    const cell *name = layout_field_cell(layout, row, bases->name);
    return footer_percent_of(name ? name : footer_stray_name(layout, row), percent) ||
           footer_percent_of(layout_field_cell(layout, row, bases->unit), percent) ||
           (row > layout->body && footer_states_rate(layout, row - 1, percent));
}

/* Tries each way in which a line may state a percentage. A lone factor with no percent sign may be
 * a percentage, or if it is under 1 a fraction, so both are tried. */
static void search_line(const markup_bases *bases, const sheet_row *row, const value *line,
                        markup_search *search)
{
    decimal factors[2];
    decimal percent;
    bool has[] = {read_member(line, "quantity", &factors[0]),
                  read_member(line, "rate", &factors[1])};
    bool is_shown[] = {has[0] && shows_percent(bases, row, bases->quantity),
                       has[1] && shows_percent(bases, row, bases->rate)};
    search->is_shown = is_shown[0] || is_shown[1];
    bool is_lump = has[0] && !is_shown[0] && decimal_compare(factors[0], decimal_of(1)) == 0;
    if (search->is_shown && has[0] && has[1] && !is_lump) {
        try_base(search, factors[!is_shown[0]], factors[is_shown[0]]);
    } else if (search->is_shown) {
        try_bases(bases, search, factors[!is_shown[0]]);
    } else if ((!has[0] || !has[1] || is_lump) && find_stated_percent(bases, row, &percent)) {
        try_bases(bases, search, percent);
    } else if (has[0] != has[1] && !is_lump &&
               decimal_compare(factors[has[1]], search->amount) != 0) {
        percent = factors[has[1]];
        try_bases(bases, search, percent);
        percent.exponent += 2;
        if (decimal_compare(decimal_abs(percent), decimal_of(100)) < 0)
            try_bases(bases, search, percent);
    }
}

static void put_decimal(tree_builder *out, span key, decimal number)
{
    buffer_add_string(&out->spelling, decimal_show(decimal_trimmed(number)).text);
    builder_put(out, key, builder_spelt(out, VALUE_NUMBER));
}

static void add_to(decimal *sum, decimal amount)
{
    decimal result;
    *sum = decimal_add(*sum, amount, &result) ? result : *sum;
}

value markups_take_line(markup_bases *bases, const sheet_row *row, value line, tree_builder *out)
{
    markup_search search = {0};
    if (!bases->is_in_use || !read_member(&line, "amount", &search.amount))
        return line;
    search_line(bases, row, &line, &search);
    add_to(&bases->all, search.amount);
    add_to(&bases->section, search.amount);
    if (!search.is_found || (!search.is_shown && decimal_compare(search.miss, decimal_of(1)) > 0)) {
        add_to(&bases->plain, search.amount);
        add_to(&bases->section_plain, search.amount);
        bases->before_markups = bases->all;
    }
    if (!search.is_found)
        return line;
    out->offset = line.offset;
    size_t whole = builder_open(out);
    builder_put_members(out, &line, (const char *[]){MARKUP_KEY, NULL});
    size_t markup = builder_open(out);
    put_decimal(out, SPAN("percent"), search.percent);
    put_decimal(out, SPAN("base"), search.base);
    builder_put(out, SPAN("is_shown"), builder_flag(out, search.is_shown));
    builder_put(out, SPAN(MARKUP_KEY), builder_close_object(out, markup));
    return builder_close_object(out, whole);
}

void markups_end_section(markup_bases *bases, const value *subtotal)
{
    decimal amount = bases->section;
    if (!bases->is_in_use)
        return;
    if (subtotal)
        read_member(subtotal, "amount", &amount);
    if (amount.coefficient)
        buffer_add(&bases->subtotals, (span){(const char *)&amount, sizeof amount});
    bases->section = bases->section_plain = (decimal){0};
}
