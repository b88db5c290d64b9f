#include "gate/starter/pack_policy.h"

#include "formats/json_writer.h"
#include "gate/sheet/column_guess.h"
#include "gate/sheet/spelling.h"

enum { MOST_BLANKS = 12, LONGEST_BLANK = 60 };

static bool has_all_columns(const header_fit *fit, column_rules rules)
{
    for (size_t i = 0; i < rules.count; i++)
        if (rule_must_be_placed(&rules.each[i]) &&
            (fit->places[i].column == NO_COLUMN ||
             (fit->places[i].strength == CLAIM_MISFILLED && rule_holds_figures(&rules.each[i]))))
            return false;
    return true;
}

/* Whether the sheet bears out a pack's quantity, rate and amount, if the pack has them. A quantity
 * and a rate that are guessed, or loosely headed, must multiply to the amount, or the sheet is no
 * priced bill. Where no heading speaks for any of the three, a row or two could do so by chance. */
static bool is_priced_if_need_be(header_fitter *fitter, const header_fit *fit)
{
    size_t columns[3];
    size_t guessed = 0;
    const char *const fields[] = {"quantity", "rate", "amount"};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        size_t rule = rules_find(fitter->mapping->columns, fields[i]);
        if (rule == NO_COLUMN)
            return true;
        columns[i] = fit->places[rule].column;
        guessed +=
            fit->places[rule].strength == CLAIM_DOUBTFUL && fit->places[rule].rival == NO_COLUMN;
    }
    size_t rows = evidence_of_product(&fitter->seen, header_fit_body(fit),
                                      sheet_end(fit->row->sheet), columns);
    return (fit->is_plain && !fit->is_in_doubt) || rows >= (guessed == COUNT_OF(fields) ? 2 : 1);
}

/* Moves the header one row down if that fits as well. P6 writes its own names for the columns, and
 * under those the ones for people. A draft that names the second row finds the first above its
 * header. */
static void prefer_lower_header(header_fitter *fitter, header_fit *fit)
{
    header_fit lower;
    if (!fit->is_complete || fit->has_two_rows || fit->row + 2 >= sheet_end(fit->row->sheet) ||
        !header_fit_start(fitter, &lower))
        return;
    header_fit_row(fitter, fit->row + 1, false, &lower);
    if (lower.is_plain && !lower.is_in_doubt && lower.placed >= fit->placed)
        *fit = lower;
}

static bool has_entry(const header_fit *fit, const sheet_row *row, size_t rule)
{
    size_t column = fit->places[rule].column;
    const cell *own = column == NO_COLUMN ? NULL : row_cell(row, column).in;
    return own && !span_is(cell_text(own), "0");
}

/* Counts the rows that have an amount other than zero, or in a table without amounts anything in a
 * column that must be there. */
static size_t count_lines(const header_fit *fit, column_rules rules)
{
    size_t amount = rules_find(rules, "amount");
    size_t lines = 0;
    for (const sheet_row *row = header_fit_body(fit); row < sheet_end(fit->row->sheet); row++) {
        bool is_line = false;
        for (size_t i = 0; !is_line && i < rules.count; i++)
            is_line = (amount == NO_COLUMN ? !rules.each[i].is_optional : i == amount) &&
                      has_entry(fit, row, i);
        lines += is_line;
    }
    return lines;
}

bool pack_fit_sheet(header_fitter *fitter, const sheet *in, bool is_wanted, pack_fit *result)
{
    header_choice chosen;
    if (!header_choose_in_sheet(fitter, in, &chosen))
        return false;
    header_fit *fit = &result->fit;
    *fit = chosen.best;
    prefer_lower_header(fitter, fit);
    result->mapping = fitter->mapping;
    result->is_guessed = !fit->is_complete || fit->is_in_doubt;
    if (header_fit_body(fit) >= sheet_end(in))
        return false;
    bool is_founded = columns_guess(fitter, fit);
    result->has_parts = columns_prefer_summed(fitter, fit);
    result->lines = count_lines(fit, fitter->mapping->columns);
    bool has_guess = false;
    for (size_t i = 0; i < fitter->mapping->columns.count; i++)
        has_guess |= fit->places[i].strength == CLAIM_DOUBTFUL;
    return has_all_columns(fit, fitter->mapping->columns) && (fit->is_complete || has_guess) &&
           (is_wanted || (is_founded && is_priced_if_need_be(fitter, fit)));
}

/* Gathers the different texts in a column of figures that are neither figures nor the labels of
 * sums, and returns their count. */
static size_t find_blanks(const header_fit *fit, const column_rule *rule, size_t column,
                          span found[static MOST_BLANKS])
{
    buffer scratch = {0};
    size_t count = 0;
    for (const sheet_row *row = header_fit_body(fit);
         row < sheet_end(fit->row->sheet) && count < MOST_BLANKS; row++) {
        const cell *own = row_cell(row, column).in;
        span text = own ? cell_text(own) : SPAN("");
        if (!own || own->length > LONGEST_BLANK || own->kind == CELL_UNCALCULATED ||
            own->kind == (rule->type == COLUMN_DATE ? CELL_DATE : CELL_NUMBER) ||
            spelling_is_dash(text) || spelling_speaks_of_total(text) ||
            spelling_fits(rule->type == COLUMN_DATE ? spelling_read_date : spelling_read_number,
                          text, &scratch))
            continue;
        size_t earlier = 0;
        while (earlier < count && !span_equals_ignoring_case(found[earlier], text))
            earlier++;
        found[earlier] = text;
        count += earlier == count;
    }
    buffer_free(&scratch);
    return count;
}

static void add_blanks(buffer *out, const pack_fit *chosen, size_t index)
{
    const column_rule *rule = &chosen->mapping->columns.each[index];
    span found[MOST_BLANKS];
    size_t count = rule_holds_figures(rule)
                       ? find_blanks(&chosen->fit, rule, chosen->fit.places[index].column, found)
                       : 0;
    for (size_t i = 0; i < count; i++) {
        buffer_add_string(out, i ? ", " : ", blank = [");
        json_add_safe_text(out, found[i]);
    }
    buffer_add_string(out, count ? "]" : "");
}

/* Whether the draft says nothing of a column. A column under a header of two rows has no heading of
 * its own to be named by. Given only letters, the reader would not know where the header ends, so
 * the pack is left to find what it can. */
static bool is_left_to_pack(const pack_fit *chosen, size_t index)
{
    const field_place *place = &chosen->fit.places[index];
    return chosen->fit.has_two_rows && place->strength < CLAIM_HIDDEN &&
           place->strength != CLAIM_GIVEN && place->rival == NO_COLUMN &&
           !chosen->mapping->columns.each[index].is_chosen;
}

/* Whether the draft must keep a column optional. Once a policy names a column it must be there, and
 * must then have its figure in the total's row. */
static bool may_lack_total(const pack_fit *chosen, size_t index)
{
    const column_rule *rule = &chosen->mapping->columns.each[index];
    return (rule->is_optional || rule->was_optional) &&
           mapping_totals(chosen->mapping, rule->field);
}

static void add_column(buffer *out, const pack_fit *chosen, size_t index, bool has_blanks)
{
    const field_place *place = &chosen->fit.places[index];
    const cell *title = column_own_heading(&chosen->fit, place->column);
    shown field = text_show(chosen->mapping->columns.each[index].field);
    if (is_left_to_pack(chosen, index) && !has_blanks) {
        buffer_printf(out, "# %s is found by its heading, in column %s\n", field.text,
                      column_name(place->column).text);
        return;
    }
    buffer_printf(out, "%s = { ", field.text);
    if (title) {
        buffer_add_string(out, "header = ");
        json_add_safe_text(out, cell_text(title));
    } else {
        buffer_printf(out, "column = \"%s\"", column_name(place->column).text);
    }
    if (may_lack_total(chosen, index))
        buffer_add_string(out, ", optional = true");
    if (has_blanks)
        add_blanks(out, chosen, index);
    buffer_add_string(out, " }");
    if (place->rival != NO_COLUMN)
        buffer_printf(out, "    # a guess: column %s fits as well", column_name(place->rival).text);
    else if (place->strength == CLAIM_DOUBTFUL || place->strength == CLAIM_BY_CELLS)
        buffer_add_string(out, "    # a guess, from what the cells hold");
    buffer_add_byte(out, '\n');
}

void pack_policy_add(buffer *out, const pack_fit *chosen, const pack_extras *extras)
{
    buffer_add_string(out, "\n[input.columns]\n");
    for (size_t i = 0; i < chosen->mapping->columns.count; i++)
        if (chosen->fit.places[i].column != NO_COLUMN)
            add_column(out, chosen, i, extras->has_blanks);
    if (extras->unassessed.count)
        buffer_add_string(out,
                          "\n# The sheet lacks what these rules need, so they only warn. Remove "
                          "each that it should meet.");
    for (size_t i = 0; i < extras->unassessed.count; i++)
        buffer_printf(out, "\n[[rule]]\nid = \"%s\"\nseverity = \"warn\"\n",
                      extras->unassessed.each[i]);
}
