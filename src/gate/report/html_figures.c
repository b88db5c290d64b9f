/* The key figures of documents that have no chart. A figure is the document's own, and one that a
 * rule has found at fault says so. Only where the document gives none are its lines added up. */
#include "gate/report/charts.h"

#include "gate/report/html_parts.h"
#include "gate/report/html_values.h"
#include "gate/report/markup.h"

typedef struct {
    const char *label;
    const char *stated, *stated_otherwise; /* keys of the root; each may be NULL */
    const char *column;                    /* of the lines, to add up; may be NULL */
    bool is_amount;
} figure_spec;

static const figure_spec earned_value[] = {
    {"Budget at completion", "bac", NULL, "bac", true},
    {"Earned value", "ev", NULL, "ev", true},
    {"Actual cost", "ac", NULL, "ac", true},
    {"Estimate at completion", "eac", NULL, "eac", true},
    {"Cost performance index", .stated = "cpi"},
    {"Schedule performance index", .stated = "spi"},
    {0},
};

static const figure_spec pay_application[] = {
    {"Payment due", .stated = "payment_due", .is_amount = true},
    {"Contract sum", "contract_sum", "total_scheduled", "scheduled", true},
    {"Completed and stored", "cover_completed", "total_completed", "completed", true},
    {"Retainage", "cover_retainage", "total_retainage", "retainage", true},
    {0},
};

static const figure_spec injuries[] = {
    {"Deaths", .column = "deaths"},
    {"Cases with days away", .column = "days_away_cases"},
    {"Cases with restricted work", .column = "restricted_cases"},
    {"Other recordable cases", .column = "other_cases"},
    {"Hours worked", .column = "hours"},
    {0},
};

/* A kind of document is known by a field that some line of its list has. */
static const struct {
    const char *list, *field;
    const figure_spec *figures;
} kinds[] = {
    {"items", "ev", earned_value},
    {"items", "scheduled", pay_application},
    {"establishments", "hours", injuries},
};

void figure_add_stated(const chart_source *source, const char *label, const value *field,
                       bool is_amount)
{
    decimal number;
    if (!value_to_decimal(field, &number))
        return;
    grade level = rows_grade(source->rows, field);
    figure_begin(source->figures, label, level <= GRADE_WARN ? grade_class(level) : "");
    if (is_amount)
        html_add_amount(source->figures, source->document, number);
    else
        html_add_decimal(source->figures, source->document,
                         decimal_trimmed(decimal_rounded(number, 3)));
    if (level <= GRADE_WARN)
        buffer_printf(source->figures, " <small>as stated; it has a %s</small>",
                      level == GRADE_WARN ? "warning" : "failure");
    figure_end(source->figures);
}

bool figure_sum(const value *lines, const char *column, decimal *sum)
{
    bool has_any = false;
    *sum = decimal_of(0);
    for (size_t i = 0; value_is(lines, VALUE_LIST) && i < value_length(lines); i++) {
        decimal number;
        if (!value_to_decimal(value_get(value_item(lines, i), span_of(column)), &number))
            continue;
        if (!decimal_add(*sum, number, sum))
            return false;
        has_any = true;
    }
    return has_any;
}

static void add_figure(const chart_source *source, const figure_spec *spec, const value *lines)
{
    const value *root = source->judged->root;
    const value *field = spec->stated ? value_get(root, span_of(spec->stated)) : NULL;
    if (!field && spec->stated_otherwise)
        field = value_get(root, span_of(spec->stated_otherwise));
    decimal sum;
    if (field) {
        figure_add_stated(source, spec->label, field, spec->is_amount);
    } else if (spec->column && figure_sum(lines, spec->column, &sum)) {
        figure_begin(source->figures, spec->label, "");
        (spec->is_amount ? html_add_amount : html_add_decimal)(source->figures, source->document,
                                                               sum);
        buffer_add_string(source->figures, " <small>sum of ");
        markup_add_count(source->figures, value_length(lines), "line");
        buffer_add_string(source->figures, "</small>");
        figure_end(source->figures);
    }
}

void figures_add_totals(chart_source *source)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const value *lines = value_get(source->judged->root, span_of(kinds[i].list));
        decimal sum;
        if (!figure_sum(lines, kinds[i].field, &sum))
            continue;
        source->has_amounts |= kinds[i].figures->is_amount;
        for (const figure_spec *spec = kinds[i].figures; spec->label; spec++)
            add_figure(source, spec, lines);
    }
}
