#include "gate/sheet/column_guess.h"

#include "gate/sheet/spelling.h"

enum { SEARCHED_COLUMNS = 60, MOST_CANDIDATES = 14 };

typedef struct {
    size_t each[MOST_CANDIDATES];
    size_t count;
} column_list;

/* Whether a field still needs a guess: it has no column, the wrong cells, or a rival. */
static bool is_open(const field_place *place)
{
    return place->column == NO_COLUMN || place->strength == CLAIM_MISFILLED ||
           (place->rival != NO_COLUMN && place->strength != CLAIM_DOUBTFUL);
}

static bool is_settled(const header_fit *fit, column_rules rules, size_t column)
{
    for (size_t i = 0; i < rules.count; i++)
        if (fit->places[i].column == column && !is_open(&fit->places[i]) &&
            (!rules.each[i].is_optional || rules.each[i].type != COLUMN_TEXT ||
             rules.each[i].if_absent))
            return true;
    return false;
}

/* The columns in sight that hold this type, and that no field is sure of. */
static column_list free_columns(header_fitter *fitter, const header_fit *fit, column_type type)
{
    column_list found = {0};
    for (size_t column = 0; column < SEARCHED_COLUMNS && found.count < MOST_CANDIDATES; column++) {
        const cell *title = header_fit_heading(fit, column);
        column_sample sample = evidence_sample(&fitter->seen, header_fit_body(fit),
                                               sheet_end(fit->row->sheet), column);
        if (sample.filled && sample_is_of_type(sample, type) &&
            !(title && cell_is_concealed(title)) &&
            !is_settled(fit, fitter->mapping->columns, column))
            found.each[found.count++] = column;
    }
    return found;
}

static void place_guess(header_fit *fit, column_rules rules, size_t rule, size_t column)
{
    field_place *place = &fit->places[rule];
    if (!is_open(place))
        return;
    for (size_t i = 0; i < rules.count; i++)
        if (i != rule && rules.each[i].is_optional && fit->places[i].column == column)
            fit->places[i].column = NO_COLUMN;
    place->rival = place->rival == column ? place->column : place->rival;
    place->column = column;
    place->strength = CLAIM_DOUBTFUL;
}

/* Looks for three columns of which the third is the product of the others, and gives them to the
 * fields in `names`. The first factor is taken to be the one on the left. If one of the fields is
 * optional, its column must have been found by its heading. */
static void guess_by_product(header_fitter *fitter, header_fit *fit, const char *const names[3])
{
    column_rules rules = fitter->mapping->columns;
    size_t fields[3];
    for (size_t i = 0; i < 3; i++) {
        fields[i] = rules_find(rules, names[i]);
        if (fields[i] == NO_COLUMN ||
            (rules.each[fields[i]].is_optional && is_open(&fit->places[fields[i]])))
            return;
    }
    column_list lists[3];
    column_list numbers = free_columns(fitter, fit, COLUMN_NUMBER);
    for (size_t i = 0; i < 3; i++)
        lists[i] = is_open(&fit->places[fields[i]])
                       ? numbers
                       : (column_list){{fit->places[fields[i]].column}, 1};
    size_t best[3] = {0};
    size_t most = 0;
    for (size_t at = 0; at < lists[0].count * lists[1].count * lists[2].count; at++) {
        const size_t tried[] = {lists[0].each[at / lists[2].count / lists[1].count],
                                lists[1].each[at / lists[2].count % lists[1].count],
                                lists[2].each[at % lists[2].count]};
        size_t rows = tried[0] == tried[1] || tried[0] == tried[2] || tried[1] == tried[2]
                          ? 0
                          : evidence_of_product(&fitter->seen, header_fit_body(fit),
                                                sheet_end(fit->row->sheet), tried);
        if (4 * rows > 5 * most) {
            memcpy(best, tried, sizeof best);
            most = rows;
        }
    }
    for (size_t i = 0; most && i < 3; i++)
        place_guess(fit, rules, fields[i], best[i]);
}

/* Whether a formula adds the column up, or its last figure is the sum of the others. */
static bool is_summed(header_fitter *fitter, const header_fit *fit, size_t column)
{
    double sum = 0;
    size_t terms = 0;
    bool ends_in_sum = false;
    for (const sheet_row *row = header_fit_body(fit); row < sheet_end(fit->row->sheet); row++) {
        const cell *in = row_cell(row, column).in;
        double number;
        if (!evidence_number(&fitter->seen, in, &number) || cell_shows_percent(in))
            continue;
        if (in->sums_above)
            return true;
        ends_in_sum = terms++ > 1 && sum != 0 && amounts_are_same(number, sum);
        sum += number;
    }
    return ends_in_sum;
}

/* The last of these columns that the sheet adds up, or NO_COLUMN. It is the last because amounts
 * that add across have their total on the right. */
static size_t find_summed(header_fitter *fitter, const header_fit *fit, column_list among)
{
    for (size_t i = among.count; i-- > 0;)
        if (is_summed(fitter, fit, among.each[i]))
            return among.each[i];
    return NO_COLUMN;
}

/* Whether fewer than half of the rows have a cell in the column, as under one month of many. */
static bool is_one_of_a_grid(const header_fit *fit, size_t column)
{
    size_t rows = 0;
    size_t filled = 0;
    for (const sheet_row *row = header_fit_body(fit); row < sheet_end(fit->row->sheet); row++) {
        const cell *own = row_cell(row, column).in;
        if (own && own->sums_above)
            break;
        rows += row->count > 1;
        filled += own != NULL;
    }
    return 2 * filled < rows;
}

/* Whether a column's heading speaks of a start or an end. Without that, two columns of dates could
 * as well be those of an order and its delivery. */
static bool is_headed_as_period(const header_fit *fit, size_t column)
{
    const cell *title = header_fit_heading(fit, column);
    return title && spelling_has_word(cell_text(title),
                                      "start starts begin begins commence kick kickoff from "
                                      "end ends finish complete completion due deadline to until");
}

/* Guesses the column of one field. Returns whether more speaks for the guess than the type of its
 * cells. */
static bool guess_field(header_fitter *fitter, header_fit *fit, size_t index)
{
    column_rules rules = fitter->mapping->columns;
    const column_rule *rule = &rules.each[index];
    const field_place *place = &fit->places[index];
    size_t worded = place->rival != NO_COLUMN ? place->column : place->unread;
    if (worded != NO_COLUMN) {
        place_guess(fit, rules, index, worded);
        return true;
    }
    if (!rule_holds_figures(rule))
        return false;
    column_list among = free_columns(fitter, fit, rule->type);
    size_t summed = span_is(rule->field, "amount") ? find_summed(fitter, fit, among) : NO_COLUMN;
    if (summed != NO_COLUMN || among.count == 1 || (among.count && rule->type == COLUMN_DATE))
        place_guess(fit, rules, index, summed != NO_COLUMN ? summed : among.each[0]);
    if (rule->type == COLUMN_DATE)
        return place->column != NO_COLUMN && is_headed_as_period(fit, place->column);
    return summed != NO_COLUMN && !is_one_of_a_grid(fit, summed);
}

bool columns_guess(header_fitter *fitter, header_fit *fit)
{
    column_rules rules = fitter->mapping->columns;
    bool is_founded = true;
    guess_by_product(fitter, fit, (const char *[]){"quantity", "rate", "amount"});
    guess_by_product(fitter, fit, (const char *[]){"likelihood", "severity", "risk"});
    for (size_t i = 0; i < rules.count; i++)
        if (is_open(&fit->places[i]) && !rules.each[i].if_absent &&
            (!rules.each[i].is_optional || fit->places[i].rival != NO_COLUMN))
            is_founded &= guess_field(fitter, fit, i);
    for (size_t i = 0; i < rules.count; i++) {
        field_place *place = &fit->places[i];
        if (rules.each[i].if_absent && place->rival != NO_COLUMN)
            place_guess(fit, rules, i, place->column);
        else if (rules.each[i].if_absent == ABSENT_TAKES_WORDS && place->column == NO_COLUMN)
            place->column = header_fit_find_words(fitter, fit);
    }
    return is_founded;
}

/* Whether the third column is the sum of the others in each of the first rows that have all three.
 */
static bool adds_across(header_fitter *fitter, const header_fit *fit, const size_t columns[3])
{
    enum { ENOUGH_ROWS = 5 };
    size_t rows = 0;
    for (const sheet_row *row = header_fit_body(fit);
         row < sheet_end(fit->row->sheet) && rows < ENOUGH_ROWS; row++) {
        double figures[3];
        size_t count = 0;
        while (count < 3 &&
               evidence_number(&fitter->seen, row_cell(row, columns[count]).in, &figures[count]))
            count++;
        if (count == 3 && !amounts_are_same(figures[0] + figures[1], figures[2]))
            return false;
        rows += count == 3 && figures[0] != 0 && figures[1] != 0;
    }
    return rows > 0;
}

/* Moves the amount to a column that is the sum of two rivals, such as those of labour and material.
 * Returns whether there is one. */
static bool prefer_sum_of_rivals(header_fitter *fitter, header_fit *fit, field_place *place)
{
    column_list among = free_columns(fitter, fit, COLUMN_NUMBER);
    for (size_t i = 0; place->rival != NO_COLUMN && i < among.count; i++) {
        if (adds_across(fitter, fit, (size_t[]){place->column, place->rival, among.each[i]})) {
            *place = (field_place){among.each[i], NO_COLUMN, NO_COLUMN, CLAIM_DOUBTFUL};
            return true;
        }
    }
    return false;
}

bool columns_prefer_summed(header_fitter *fitter, header_fit *fit)
{
    column_rules rules = fitter->mapping->columns;
    size_t rule = rules_find(rules, "amount");
    if (rule == NO_COLUMN || rules.each[rule].is_chosen || rules_find(rules, "rate") != NO_COLUMN)
        return false;
    field_place *place = &fit->places[rule];
    if (prefer_sum_of_rivals(fitter, fit, place))
        return true;
    if (place->column == NO_COLUMN || is_summed(fitter, fit, place->column))
        return false;
    size_t summed = find_summed(fitter, fit, free_columns(fitter, fit, COLUMN_NUMBER));
    if (summed != NO_COLUMN)
        *place = (field_place){summed, place->column, NO_COLUMN, CLAIM_DOUBTFUL};
    return false;
}

const cell *column_own_heading(const header_fit *fit, size_t column)
{
    const cell *title = fit->has_two_rows ? NULL : row_cell(fit->row, column).in;
    for (size_t i = 0; title && i < fit->row->count; i++)
        if (&fit->row->cells[i] != title &&
            headings_are_alike(cell_text(&fit->row->cells[i]), cell_text(title)))
            return NULL;
    return title && title->kind <= CELL_CODE ? title : NULL;
}
