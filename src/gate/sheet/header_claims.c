#include "gate/sheet/header_claims.h"

/* Beyond these limits only exact headings count, which keeps the search quick on any sheet. */
enum { MOST_WORDED_CELLS = 120, MOST_WORDED_RULES = 100, MOST_NAMES = 64, MOST_CLAIMS = 400 };

/* The words of one of a rule's names. It is NULL past the last name, and for a rule whose heading
 * must be exact. */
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

/* The strength of a claim that rests on a heading's words. The cells cannot confirm a field of
 * text, so there the heading must be about the same thing: "Task owner" must not pass for a
 * task. */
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

/* A rule's best claim to a heading. Of names that fit equally well, the one with the most words
 * wins. */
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

/* Whether a column that would be a register's `risk` holds sentences. "Risk" heads the description
 * as often as the rating. */
static bool is_prose_for_rating(column_in_hand *in, const column_rule *rule)
{
    if (in->fitter->mapping->kind != TABLE_REGISTER || rule->is_chosen ||
        !span_is(rule->field, "risk"))
        return false;
    column_sample sample = sample_of(in);
    return 2 * sample.phrases > sample.filled && sample.distinct == sample.filled;
}

/* Whether the cells under a heading suit the rule: figures of its type, ids that differ, or
 * words. */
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

/* The strength of a claim whose cells do not suit it. Under its very heading the column is still
 * read, so that its cells are named as the fault. Under a longer heading, an optional column is
 * more likely a label beside the table. */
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

/* Adds every field's claim to one column. `above` is the heading over its own, or NULL. Under one
 * such as "Actual", an exact heading means another thing, so there the words of both come first,
 * and the lower one counts by itself only if they allow it. */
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

/* The heading of the upper row that stands over a column, or NULL. Each stands over those to its
 * right too, up to the next, unless it is alone in its row, as a title is. */
static const cell *heading_above(const sheet_row *upper, size_t column)
{
    size_t count = row_count_before(upper, column + 1);
    const cell *last = count ? &upper->cells[count - 1] : NULL;
    return last && (last->column == column || upper->count > 1) ? last : NULL;
}

static void claim_each_column(header_fitter *fitter, const header_fit *fit)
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

bool claim_says_more(header_fitter *fitter, const claim *a, const claim *b)
{
    const heading_words *longer = words_of_name(fitter, a->rule, a->name);
    const heading_words *shorter = words_of_name(fitter, b->rule, b->name);
    return longer && shorter && longer->count > shorter->count &&
           heading_words_fit(longer, shorter) != WORDS_APART;
}

/* Raises a claim to the strength of another of its field, if its name is preferred and says more.
 * So "Total cost 2027" comes before a plain "Cost", if the mapping prefers a total cost. */
static void promote_fuller_names(header_fitter *fitter, claim *claims, size_t count)
{
    for (claim *fuller = claims; count <= MOST_CLAIMS && fuller < claims + count; fuller++)
        for (const claim *other = claims; other < claims + count; other++)
            if (other->rule == fuller->rule && fuller->strength <= CLAIM_WITH_MORE &&
                other->strength < fuller->strength && fuller->name < other->name &&
                claim_says_more(fitter, fuller, other))
                fuller->strength = other->strength;
}

void claims_gather(header_fitter *fitter, const header_fit *fit)
{
    claim_each_column(fitter, fit);
    if (fitter->claims.length)
        promote_fuller_names(fitter, (claim *)fitter->claims.bytes,
                             fitter->claims.length / sizeof(claim));
}
