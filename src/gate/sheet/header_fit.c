#include "gate/sheet/header_fit.h"

#include <stdlib.h>

/* Beyond these, only exact headings count. They keep the search quick on any sheet. */
enum { MOST_WORDED_CELLS = 120, MOST_WORDED_RULES = 100, MOST_NAMES = 64, MOST_CLAIMS = 400 };

typedef struct {
    size_t rule, column;
    size_t name;  /* its place in the rule's order of preference */
    size_t words; /* how many that name has */
    claim_strength strength;
    bool is_optional;
} claim;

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

/* NULL for a rule whose heading must be exact. */
static const heading_words *words_of_name(header_fitter *fitter, size_t index, size_t name)
{
    const column_rule *rule = &fitter->mapping->columns.each[index];
    size_t count = rule->name_count < MOST_NAMES ? rule->name_count : MOST_NAMES;
    if (name >= count || rule->is_chosen || index >= MOST_WORDED_RULES)
        return NULL;
    if (!fitter->names[index]) {
        fitter->names[index] = arena_zeroed(fitter->pool, count, sizeof(heading_words));
        fitter->lacks_memory |= !fitter->names[index];
        for (size_t i = 0; fitter->names[index] && i < count; i++)
            fitter->names[index][i] = heading_words_of(rule->names[i]);
    }
    return fitter->names[index] ? &fitter->names[index][name] : NULL;
}

/* Text is known by nothing but its heading, so "Task owner" must not pass for a task. */
static claim_strength strength_of(const heading_words *words, const heading_words *name,
                                  column_type type)
{
    static const claim_strength strengths[] = {[WORDS_SAME] = CLAIM_SAME_WORDS,
                                               [WORDS_WITH_NEUTRAL] = CLAIM_WITH_NEUTRAL,
                                               [WORDS_WITH_MORE] = CLAIM_WITH_MORE,
                                               [WORDS_OF_OTHER_THING] = CLAIM_DOUBTFUL,
                                               [WORDS_APART] = CLAIM_NONE};
    words_fit fit = heading_words_fit(words, name);
    bool is_text = type == COLUMN_TEXT || type == COLUMN_LIST;
    if (is_text && fit != WORDS_APART && heading_words_add_measure(words, name))
        return CLAIM_NONE;
    if (is_text && fit > WORDS_WITH_NEUTRAL &&
        (fit != WORDS_WITH_MORE || !heading_words_share_head(words, name)))
        return CLAIM_NONE;
    return strengths[fit];
}

/* Of names that fit as well, the one with the most words says the most. */
static claim claim_by_words(header_fitter *fitter, size_t rule, const heading_words *words)
{
    claim best = {rule, .strength = CLAIM_NONE};
    const heading_words *name;
    for (size_t i = 0; (name = words_of_name(fitter, rule, i)); i++) {
        claim_strength own = strength_of(words, name, fitter->mapping->columns.each[rule].type);
        if (own < best.strength || (own == best.strength && name->count > best.words))
            best = (claim){rule, .name = i, .words = name->count, .strength = own};
    }
    return best;
}

bool header_fitter_knows(header_fitter *fitter, size_t rule, span text)
{
    heading_words words = heading_words_of(text);
    return claim_by_words(fitter, rule, &words).strength < CLAIM_DOUBTFUL;
}

/* One column of the header in hand. */
typedef struct {
    header_fitter *fitter;
    const header_fit *fit;
    size_t column;
    const cell *title;
    column_sample sample;
    bool is_sampled;
} column_in_hand;

static column_sample sample_of(column_in_hand *in)
{
    if (!in->is_sampled)
        in->sample = evidence_sample(&in->fitter->seen, header_fit_body(in->fit),
                                     sheet_end(in->fit->row->sheet), in->column);
    in->is_sampled = true;
    return in->sample;
}

/* In a register, "Risk" heads the description as often as the rating. */
static bool is_prose_for_rating(column_in_hand *in, const column_rule *rule)
{
    if (in->fitter->mapping->kind != TABLE_REGISTER || rule->is_chosen ||
        !span_is(rule->field, "risk"))
        return false;
    column_sample sample = sample_of(in);
    return 2 * sample.phrases > sample.filled && sample.distinct == sample.filled;
}

static bool has_fitting_cells(column_in_hand *in, const column_rule *rule, bool is_exact)
{
    bool takes_any =
        rule->if_absent == ABSENT_IS_NOTHING || (is_exact && rule->if_absent == ABSENT_TAKES_ROW);
    if (!rule_holds_figures(rule) && takes_any)
        return true;
    column_sample sample = sample_of(in);
    if (sample.filled == 0)
        return is_exact;
    if (rule->if_absent == ABSENT_TAKES_ROW)
        return sample.distinct == sample.filled;
    return rule->if_absent == ABSENT_TAKES_WORDS ? 2 * sample.words >= sample.filled
                                                 : sample_is_of_type(sample, rule->type);
}

/* Under its very heading a column is read, so that its cells are named as the fault. Under a longer
 * one, an optional column is more likely a label beside the table. */
static claim_strength strength_if_misfilled(const column_rule *rule, claim_strength own,
                                            bool is_exact)
{
    if (!is_exact)
        return CLAIM_NONE;
    return own == CLAIM_EXACT || rule_must_be_placed(rule) ? CLAIM_MISFILLED : CLAIM_DOUBTFUL;
}

static void add_claim(column_in_hand *in, claim made, bool is_exact)
{
    const column_rule *rule = &in->fitter->mapping->columns.each[made.rule];
    if (in->fitter->claims.length >= MOST_CLAIMS * sizeof made && !is_exact)
        return;
    if (is_prose_for_rating(in, rule))
        return;
    if (!rule->is_chosen && !has_fitting_cells(in, rule, is_exact))
        made.strength = strength_if_misfilled(rule, made.strength, is_exact);
    else if (cell_is_concealed(in->title))
        made.strength = is_exact ? CLAIM_HIDDEN : CLAIM_NONE;
    made.column = in->column;
    made.is_optional = !rule_must_be_placed(rule);
    if (made.strength != CLAIM_NONE)
        buffer_add(&in->fitter->claims, (span){(const char *)&made, sizeof made});
}

static bool is_named_exactly(const heading *exact, size_t rule)
{
    while (exact && exact->rule != rule)
        exact = exact->next;
    return exact != NULL;
}

static bool names_other_thing(header_fitter *fitter, const heading *exact,
                              const heading_words *words)
{
    const heading_words *name = words_of_name(fitter, exact->rule, exact->rank);
    return name && heading_words_fit(words, name) == WORDS_OF_OTHER_THING;
}

/* Under a heading such as "Actual", an exact one means another thing. So there the words of both
 * come first, and the lower one counts by itself only if they allow it. */
static void claim_column(column_in_hand *in, const cell *above, bool reads_words)
{
    header_fitter *fitter = in->fitter;
    size_t penalty;
    const heading *exact = headings_find(&fitter->index, cell_text(in->title), &penalty);
    heading_words words = {.is_too_long = true};
    if (reads_words && (above || !exact || penalty))
        words = heading_words_of(cell_text(in->title));
    if (reads_words && above)
        words = heading_words_joined(heading_words_of(cell_text(above)), words);
    for (const heading *each = exact; each; each = each->next) {
        claim joint =
            above ? claim_by_words(fitter, each->rule, &words) : (claim){.strength = CLAIM_NONE};
        claim_strength own = penalty || above ? CLAIM_SAME_WORDS : CLAIM_EXACT;
        if (joint.strength == CLAIM_SAME_WORDS)
            add_claim(in, (claim){each->rule, .name = joint.name, .strength = CLAIM_EXACT}, true);
        else if (joint.strength != CLAIM_DOUBTFUL && !(above && joint.strength == CLAIM_NONE &&
                                                       names_other_thing(fitter, each, &words)))
            add_claim(in, (claim){each->rule, .name = each->rank, .strength = own}, true);
    }
    for (size_t i = 0; !words.is_too_long && i < fitter->mapping->columns.count; i++) {
        claim made = is_named_exactly(exact, i) ? (claim){.strength = CLAIM_NONE}
                                                : claim_by_words(fitter, i, &words);
        if (made.strength != CLAIM_NONE)
            add_claim(in, made, false);
    }
}

/* A heading of the upper row also stands over the lower ones to its right, up to the next. */
static const cell *heading_above(const sheet_row *upper, size_t column)
{
    size_t count = row_count_before(upper, column + 1);
    const cell *last = count ? &upper->cells[count - 1] : NULL;
    return last && (last->column == column || upper->count > 1) ? last : NULL;
}

static void gather_claims(header_fitter *fitter, const header_fit *fit)
{
    size_t worded = 0;
    buffer_clear(&fitter->claims);
    for (const sheet_row *row = fit->row; row < header_fit_body(fit); row++) {
        for (const cell *each = row->cells; each < row->cells + row->count; each++) {
            column_in_hand in = {fitter, fit, each->column, .title = each};
            if (header_fit_heading(fit, each->column) == each)
                claim_column(&in, row == fit->row ? NULL : heading_above(fit->row, each->column),
                             each->kind == CELL_TEXT && worded++ < MOST_WORDED_CELLS);
        }
    }
}

/* Whether the first claim's name has all the words of the second's and more, as "Total cost" has
 * those of "Cost". */
static bool says_more(header_fitter *fitter, const claim *a, const claim *b)
{
    const heading_words *longer = words_of_name(fitter, a->rule, a->name);
    const heading_words *shorter = words_of_name(fitter, b->rule, b->name);
    return longer && shorter && longer->count > shorter->count &&
           heading_words_fit(longer, shorter) != WORDS_APART;
}

/* "Total cost 2027" comes before a plain "Cost", if the mapping prefers a total cost. */
static void promote_fuller_names(header_fitter *fitter, claim *claims, size_t count)
{
    for (claim *fuller = claims; count <= MOST_CLAIMS && fuller < claims + count; fuller++)
        for (const claim *other = claims; other < claims + count; other++)
            if (other->rule == fuller->rule && fuller->strength <= CLAIM_WITH_MORE &&
                other->strength < fuller->strength && fuller->name < other->name &&
                says_more(fitter, fuller, other))
                fuller->strength = other->strength;
}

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

/* Two fields of text may both name one heading, as a code and a description both name "Item". So
 * may any two whose heading the user chose. */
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

/* Among exact headings the mapping's order decides. Among others, only a name that says more does.
 * It does not matter which of two columns names a row. */
static bool is_as_good(header_fitter *fitter, const claim *taken, const claim *other)
{
    if (other->strength != taken->strength ||
        (fitter->mapping->columns.each[taken->rule].if_absent && taken->strength > CLAIM_EXACT))
        return false;
    if (taken->strength == CLAIM_WITH_NEUTRAL || taken->strength == CLAIM_WITH_MORE)
        return !says_more(fitter, taken, other);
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

static void assign_claims(header_fitter *fitter, header_fit *fit)
{
    claim *claims = (claim *)fitter->claims.bytes;
    size_t count = fitter->claims.length / sizeof *claims;
    if (count == 0)
        return;
    promote_fuller_names(fitter, claims, count);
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

/* A doubt about a column that need not be there leaves it unread, unless its heading is exact. */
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
    gather_claims(fitter, fit);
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
