#include "gate/sheet/header_choice.h"

#include "gate/sheet/header_search.h"

/* After this many rows of a sheet, only a header with exact headings is found. */
enum { WORDED_ROWS = 100 };

static bool has_name(const sheet *in, span wanted)
{
    return !wanted.length || !in->name.length || headings_are_alike(wanted, in->name);
}

sheet_choice sheet_choice_of(const workbook *book, span wanted)
{
    sheet_choice choice = {wanted, .takes_hidden = wanted.length > 0};
    for (const sheet *each = book->first_sheet; each; each = each->next)
        choice.takes_hidden &= each->is_hidden || !has_name(each, wanted);
    return choice;
}

bool sheet_may_be_used(sheet_choice choice, const sheet *in)
{
    return in->count && has_name(in, choice.wanted) && (!in->is_hidden || choice.takes_hidden);
}

bool sheet_is_passed_over(sheet_choice choice, const sheet *in)
{
    return in->count && has_name(in, choice.wanted) && !sheet_may_be_used(choice, in);
}

/* Demands proof of a header that is not plain, since a title or a row of labels may hold a
 * heading's word too. It needs more than one cell, and figures under each heading that promises
 * them. Figures beside the headings suggest labels instead. */
static void test_header(header_fitter *fitter, header_fit *fit)
{
    column_rules rules = fitter->mapping->columns;
    bool is_proved = fit->row->count > 1 && fit->placed > 0;
    bool is_of_labels = fit->placed < rules.count;
    for (size_t i = 0; fit->is_complete && i < rules.count; i++) {
        size_t column = fit->places[i].column;
        if (!rule_demands_figures(&rules.each[i]))
            continue;
        is_of_labels &= evidence_is_figure(&fitter->seen, row_cell(fit->row, column + 1).in);
        is_proved &= !evidence_is_figure(&fitter->seen, header_fit_heading(fit, column)) ||
                     rules.each[i].is_chosen || rules.each[i].number;
        is_proved &= sample_is_of_type(evidence_sample(&fitter->seen, header_fit_body(fit),
                                                       sheet_end(fit->row->sheet), column),
                                       rules.each[i].type);
    }
    is_proved &= rules_demand_figures(rules)
                     ? !is_of_labels || fit->placed > 2
                     : fit->placed > 1 && header_fit_body(fit) < sheet_end(fit->row->sheet);
    fit->is_plain &= fit->placed > 0;
    fit->is_complete &= fit->is_plain || is_proved;
    fit->is_plain &= fit->is_complete;
}

/* Whether the second row of `pair` can be part of the header, and is no line. `single` is the fit
 * of its first row alone. */
static bool is_second_row_of_header(header_fitter *fitter, const header_fit *single,
                                    const header_fit *pair)
{
    column_rules rules = fitter->mapping->columns;
    bool is_under_required = false;
    for (size_t i = 0; i < rules.count; i++) {
        size_t column = pair->places[i].column;
        size_t alone = single->places[i].column;
        if (column != NO_COLUMN &&
            evidence_is_figure(&fitter->seen, row_cell(pair->row + 1, column).in))
            return false;
        is_under_required |=
            !rules.each[i].is_optional && alone != NO_COLUMN && row_cell(pair->row + 1, alone).in;
    }
    bool gains = pair->placed > single->placed || (pair->is_complete && !single->is_complete) ||
                 (single->is_in_doubt && !pair->is_in_doubt && pair->placed == single->placed);
    for (size_t i = 0; i < rules.count; i++)
        gains |=
            single->places[i].strength == CLAIM_HIDDEN && pair->places[i].strength < CLAIM_HIDDEN;
    return gains && pair->is_complete >= single->is_complete &&
           (!is_under_required || (rules_demand_figures(rules) && !single->is_plain));
}

static void swap(header_fit *a, header_fit *b)
{
    header_fit kept = *a;
    *a = *b;
    *b = kept;
}

static size_t count_words(header_fitter *fitter, const sheet_row *row)
{
    enum { COUNTED_CELLS = 40 };
    size_t words = 0;
    for (size_t i = 0; i < row->count && i < COUNTED_CELLS; i++)
        words += evidence_is_words(&fitter->seen, &row->cells[i]);
    return words;
}

/* Whether a row has words, or in a register starts with a letter, since ratings may be headed by
 * single letters. */
static bool could_be_headings(header_fitter *fitter, const sheet_row *row)
{
    return count_words(fitter, row) ||
           (fitter->mapping->kind == TABLE_REGISTER && ascii_is_letter(row->cells[0].bytes[0]));
}

/* The state of searching one sheet. `next` is the fit of the row in hand. */
typedef struct {
    header_fitter *fitter;
    header_choice *chosen;
    header_fit next, spare;
    header_search exact;
} sheet_search;

/* Leaves in `next` the better of the row alone, and the row with the one below it. */
static void fit_next(sheet_search *in, const sheet_row *row)
{
    header_fit_row(in->fitter, row, false, &in->next);
    test_header(in->fitter, &in->next);
    if (row + 1 == sheet_end(row->sheet) || row->count < 2 ||
        !could_be_headings(in->fitter, row + 1))
        return;
    header_fit_row(in->fitter, row, true, &in->spare);
    test_header(in->fitter, &in->spare);
    if (is_second_row_of_header(in->fitter, &in->next, &in->spare))
        swap(&in->next, &in->spare);
}

/* A score for how much a row looks like a header, by which an error names the closest. A row of
 * headings is all words, and has figures under them. */
static size_t closeness(header_fitter *fitter, const header_fit *fit)
{
    const sheet_row *row = fit->row;
    size_t words = count_words(fitter, row);
    size_t over_figures = 0;
    for (size_t i = 0; row + 1 < sheet_end(row->sheet) && i < row->count && i < WORDED_ROWS; i++) {
        size_t column = row->cells[i].column;
        const sheet_row *later = row + 2 < sheet_end(row->sheet) ? row + 2 : row + 1;
        over_figures += evidence_is_words(&fitter->seen, &row->cells[i]) &&
                        (evidence_is_figure(&fitter->seen, row_cell(row + 1, column).in) ||
                         evidence_is_figure(&fitter->seen, row_cell(later, column).in));
    }
    return words + 2 * over_figures + (words > 1 ? 3 * fit->placed : fit->placed) -
           fit->has_two_rows;
}

static bool has_same_columns(const header_fitter *fitter, const header_fit *a, const header_fit *b)
{
    column_rules rules = fitter->mapping->columns;
    for (size_t i = 0; i < rules.count; i++)
        if (!rules.each[i].is_optional && a->places[i].column != b->places[i].column)
            return false;
    return true;
}

/* Whether `a` is plain, and `b` either is not or has clearly fewer columns. A summary or a legend
 * may have the few headings that must be there, but not the many others. */
static bool fits_clearly_better(const header_fit *a, const header_fit *b)
{
    return a->is_plain && (!b->is_plain || a->placed > b->placed + 1 ||
                           (b->lacks_ids && !a->lacks_ids && a->placed > b->placed));
}

/* Whether a later row is a better header than the best so far. Of two tables on one sheet a plain
 * one comes first, and then the longer. A header with the same columns as the one before only
 * starts a section. */
static bool replaces(sheet_search *in, const header_fit *next, const header_fit *best)
{
    if (!best->row || next->is_complete != best->is_complete)
        return !best->row || next->is_complete;
    if (!next->is_complete)
        return closeness(in->fitter, next) > closeness(in->fitter, best);
    if (best->has_two_rows && next->row == best->row + 1)
        return next->is_in_doubt <= best->is_in_doubt && next->placed >= best->placed;
    if (has_same_columns(in->fitter, next, best) && next->placed <= best->placed + 1 &&
        !(best->is_plain && fits_clearly_better(next, best)))
        return false;
    bool is_longer = sheet_end(next->row->sheet) - next->row > next->row - best->row;
    bool wins = next->is_plain
                    ? fits_clearly_better(next, best) && (is_longer || next->placed > best->placed)
                    : is_longer && !best->is_plain;
    if (wins && next->row - best->row > 2)
        in->chosen->other = best->row;
    return wins;
}

/* Whether a row could still replace the best so far. Once there is a header, only a row of words
 * can, and only exact headings can replace a plain one. */
static bool is_worth_fitting(sheet_search *in, const sheet_row *row)
{
    const header_fit *best = &in->chosen->best;
    if (!best->row || (best->is_complete && row < header_fit_body(best)))
        return true;
    header_candidate exact = header_match_row(&in->exact, row);
    if (exact.is_complete && (!best->is_plain || exact.matched > best->placed))
        return true;
    return !best->is_plain && row - row->sheet->rows < WORDED_ROWS && row->count > 1 &&
           (!best->is_complete || count_words(in->fitter, row) == row->count);
}

bool header_choose_in_sheet(header_fitter *fitter, const sheet *in, header_choice *chosen)
{
    sheet_search search = {fitter, .chosen = chosen};
    fault unused;
    *chosen = (header_choice){0};
    if (!header_fit_start(fitter, &chosen->best) || !header_fit_start(fitter, &search.next) ||
        !header_fit_start(fitter, &search.spare) ||
        !header_search_start(&search.exact, fitter->mapping->columns, fitter->pool, &unused)) {
        fitter->lacks_memory = true;
        return false;
    }
    header_fit *best = &chosen->best;
    evidence_choose_reading(&fitter->seen, fitter->mapping, in->rows, sheet_end(in));
    for (size_t i = 0; i < in->count && i < LIMIT_HEADER_SEARCH_ROWS; i++) {
        const sheet_row *row = &in->rows[i];
        if (best->is_plain && i >= WORDED_ROWS)
            break;
        if (!is_worth_fitting(&search, row))
            continue;
        fit_next(&search, row);
        if (replaces(&search, &search.next, best))
            swap(&search.next, best);
    }
    return !fitter->lacks_memory;
}

/* Holds the header of one more sheet against the best so far, and notes it if it is a rival. */
static void weigh_sheet(header_fitter *fitter, header_choice *chosen, header_choice next)
{
    const header_fit *best = &chosen->best;
    if (!best->row || !best->is_complete) {
        if (!best->row || next.best.is_complete ||
            closeness(fitter, &next.best) > closeness(fitter, best))
            *chosen = next;
    } else if (fits_clearly_better(&next.best, best)) {
        next.other = best->row;
        *chosen = next;
    } else if (next.best.is_complete && fits_clearly_better(best, &next.best)) {
        chosen->other = next.best.row;
    } else if (next.best.is_complete && !chosen->rival) {
        chosen->rival = next.best.row->sheet;
    }
}

bool header_choose(header_fitter *fitter, const workbook *book, sheet_choice sheets,
                   header_choice *chosen)
{
    *chosen = (header_choice){0};
    for (const sheet *each = book->first_sheet; each; each = each->next) {
        header_choice next;
        if (!sheet_may_be_used(sheets, each))
            continue;
        if (!header_choose_in_sheet(fitter, each, &next))
            return false;
        weigh_sheet(fitter, chosen, next);
    }
    return true;
}
