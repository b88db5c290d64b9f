#include "gate/sheet/header_fit.h"

#include "gate/sheet/header_claims.h"

#include <stdlib.h>

bool header_fitter_start(header_fitter *fitter, const table_mapping *mapping, arena *pool)
{
    *fitter = (header_fitter){mapping, .pool = pool};
    fitter->names =
        (heading_words **)arena_zeroed(pool, mapping->columns.count, sizeof *fitter->names);
    return fitter->names && headings_index(&fitter->index, mapping->columns, pool);
}

void header_fitter_free(header_fitter *fitter)
{
    fitter->lacks_memory |= !evidence_finish(&fitter->seen) || fitter->claims.failed;
    buffer_free(&fitter->claims);
}

bool header_fit_start(header_fitter *fitter, header_fit *fit)
{
    *fit = (header_fit){
        .places = arena_zeroed(fitter->pool, fitter->mapping->columns.count, sizeof *fit->places)};
    fitter->lacks_memory |= !fit->places;
    return fit->places != NULL;
}

const cell *header_fit_heading(const header_fit *fit, size_t column)
{
    const cell *lower = fit->has_two_rows ? row_cell(fit->row + 1, column).in : NULL;
    return lower ? lower : row_cell(fit->row, column).in;
}

bool header_fit_takes(const header_fit *fit, size_t rule_count, size_t column)
{
    for (size_t i = 0; i < rule_count; i++)
        if (fit->places[i].column == column)
            return true;
    return false;
}

/* Sorts the best claims first: by strength, then by a fuller name, then a field that must be there,
 * and then the mapping's order of names. The column and the rule break any tie. */
static int compare_claims(const void *first, const void *second)
{
    const claim *sides[] = {first, second};
    size_t keys[2][6];
    for (size_t i = 0; i < 2; i++) {
        const claim *own = sides[i];
        size_t words = own->strength > CLAIM_SAME_WORDS ? own->words : 0;
        const size_t key[] = {own->strength, SIZE_MAX - words, own->is_optional,
                              own->name,     own->column,      own->rule};
        memcpy(keys[i], key, sizeof key);
    }
    size_t at = 0;
    while (at + 1 < COUNT_OF(keys[0]) && keys[0][at] == keys[1][at])
        at++;
    return (keys[0][at] > keys[1][at]) - (keys[0][at] < keys[1][at]);
}

/* Whether a claim's column can still be given to its field. A column that is taken may be shared
 * only under a heading that the mapping names: by two fields of text, as a code and a description
 * may both name "Item", or by a field that has no other name, as after --column. */
static bool is_free_for(const header_fitter *fitter, const header_fit *fit, const claim *wanted)
{
    const column_rule *rules = fitter->mapping->columns.each;
    bool is_named = wanted->strength <= CLAIM_SAME_WORDS;
    for (size_t i = 0; i < fitter->mapping->columns.count; i++) {
        bool may_share =
            is_named && (rules[wanted->rule].name_count == 1 ||
                         (rules[i].type == COLUMN_TEXT && rules[wanted->rule].type == COLUMN_TEXT));
        if (i != wanted->rule && fit->places[i].column == wanted->column && !may_share)
            return false;
    }
    return true;
}

/* Whether another column fits a field as well as the one that it was given. Among exact headings
 * the mapping's order decides, and among others only a name that says more does. It does not matter
 * which of two columns names a row. */
static bool is_as_good(header_fitter *fitter, const claim *taken, const claim *other)
{
    if (other->strength != taken->strength ||
        (fitter->mapping->columns.each[taken->rule].if_absent && taken->strength > CLAIM_EXACT))
        return false;
    if (taken->strength == CLAIM_WITH_NEUTRAL || taken->strength == CLAIM_WITH_MORE)
        return !claim_says_more(fitter, taken, other);
    return other->name == taken->name;
}

static void find_rivals(header_fitter *fitter, header_fit *fit, const claim *taken,
                        const claim *end)
{
    field_place *place = &fit->places[taken->rule];
    for (const claim *other = taken + 1; other < end && place->rival == NO_COLUMN; other++)
        if (other->rule == taken->rule && is_as_good(fitter, taken, other) &&
            (taken->strength == CLAIM_EXACT || is_free_for(fitter, fit, other)))
            place->rival = other->column;
}

/* Gives each field the best of its claims whose column is still free, and then looks for rivals. */
static void assign_claims(header_fitter *fitter, header_fit *fit)
{
    claim *claims = (claim *)fitter->claims.bytes;
    size_t count = fitter->claims.length / sizeof *claims;
    if (count == 0)
        return;
    qsort(claims, count, sizeof *claims, compare_claims);
    for (const claim *each = claims; each < claims + count; each++) {
        field_place *place = &fit->places[each->rule];
        bool needs_words =
            fitter->mapping->columns.each[each->rule].if_absent == ABSENT_TAKES_WORDS;
        if (place->column != NO_COLUMN || !is_free_for(fitter, fit, each))
            continue;
        if (each->strength == CLAIM_DOUBTFUL || (needs_words && each->strength == CLAIM_MISFILLED))
            place->unread = place->unread == NO_COLUMN ? each->column : place->unread;
        else
            *place = (field_place){each->column, NO_COLUMN, NO_COLUMN, each->strength};
    }
    for (const claim *each = claims; each < claims + count; each++)
        if (fit->places[each->rule].column == each->column)
            find_rivals(fitter, fit, each, claims + count);
}

size_t header_fit_find_words(header_fitter *fitter, const header_fit *fit)
{
    enum { SEARCHED_COLUMNS = 12 };
    size_t best = NO_COLUMN;
    size_t most = 0;
    for (size_t column = 0; column < SEARCHED_COLUMNS; column++) {
        const cell *title = header_fit_heading(fit, column);
        if (header_fit_takes(fit, fitter->mapping->columns.count, column) ||
            (title && cell_is_concealed(title)))
            continue;
        column_sample sample = evidence_sample(&fitter->seen, header_fit_body(fit),
                                               sheet_end(fit->row->sheet), column);
        size_t score = sample.distinct +
                       (sample.phrases < sample.distinct ? sample.phrases : sample.distinct) / 2;
        if (2 * sample.words > sample.filled && 4 * score > 5 * most) {
            best = column;
            most = score;
        }
    }
    return best;
}

/* Makes one field's place final, and sums it up in the fit. An optional field with two loosely
 * headed columns gets neither, and one that names the rows gets a column by its cells if it has
 * none. */
static void settle_place(header_fitter *fitter, header_fit *fit, const column_rule *rule,
                         field_place *place)
{
    if (place->rival != NO_COLUMN && rule->is_optional && place->strength > CLAIM_SAME_WORDS &&
        place->strength < CLAIM_HIDDEN)
        *place = (field_place){NO_COLUMN, NO_COLUMN, place->column, CLAIM_NONE};
    if (place->column == NO_COLUMN && rule->if_absent == ABSENT_TAKES_WORDS && fit->placed) {
        size_t found = header_fit_find_words(fitter, fit);
        bool keeps_named = found == NO_COLUMN && place->unread != NO_COLUMN;
        *place = (field_place){keeps_named ? place->unread : found, NO_COLUMN, NO_COLUMN,
                               keeps_named ? CLAIM_MISFILLED : CLAIM_BY_CELLS};
    }
    bool is_named = place->column != NO_COLUMN && place->strength != CLAIM_GIVEN &&
                    place->strength != CLAIM_WITH_NEUTRAL && place->strength != CLAIM_WITH_MORE &&
                    place->strength != CLAIM_BY_CELLS;
    fit->is_complete &= place->column != NO_COLUMN || !rule_must_be_placed(rule);
    fit->is_plain &= is_named || !rule_must_be_placed(rule);
    fit->lacks_ids |= rule->if_absent == ABSENT_TAKES_ROW && !is_named;
    fit->is_in_doubt |= place->rival != NO_COLUMN;
}

void header_fit_row(header_fitter *fitter, const sheet_row *row, bool has_two_rows, header_fit *fit)
{
    column_rules rules = fitter->mapping->columns;
    *fit = (header_fit){row, has_two_rows, true, true, .places = fit->places};
    for (size_t i = 0; i < rules.count; i++)
        fit->places[i] =
            (field_place){rules.each[i].number ? rules.each[i].number - 1 : NO_COLUMN, NO_COLUMN,
                          NO_COLUMN, rules.each[i].number ? CLAIM_GIVEN : CLAIM_NONE};
    claims_gather(fitter, fit);
    assign_claims(fitter, fit);
    for (size_t i = 0; i < rules.count; i++)
        fit->placed +=
            fit->places[i].strength == CLAIM_GIVEN
                ? evidence_is_words(&fitter->seen, header_fit_heading(fit, fit->places[i].column))
                : fit->places[i].column != NO_COLUMN;
    for (size_t i = 0; i < rules.count; i++)
        settle_place(fitter, fit, &rules.each[i], &fit->places[i]);
    fit->is_plain &= fit->is_complete;
}
