/* Follows each assertion that is no longer there word for word. It may have been revised, or folded
 * into a table, a helper or a comparison of the whole. Otherwise it is lost. */
#include "gate/edits/study.h"

#include "base/decimal.h"

/* How much an assertion demands. */
enum { TRIVIAL, VAGUE, LOOSE, PLAIN, EXACT };

/* Revised assertions keep their order, so the revision of each is looked for within this many
 * places of the last one that was found. */
enum { SEARCH_WIDTH = 24 };

/* The assertions that one hunk, or one test, gains. */
typedef struct {
    study *job;
    const regex *const *patterns;
    statement **each;
    size_t count, last_taken;
} gains;

static bool says(const gains *gained, pattern_id pattern, const statement *code)
{
    return study_matches(gained->job, gained->patterns[pattern], code->bare);
}

static int strength_of(const gains *gained, const statement *code)
{
    if (has_role(code, IS_TRIVIAL))
        return TRIVIAL;
    if (says(gained, IS_VAGUE, code))
        return VAGUE;
    if (says(gained, IS_PARTIAL, code))
        return PLAIN;
    if (says(gained, IS_LOOSE, code))
        return LOOSE;
    return says(gained, IS_EXACT, code) ? EXACT : PLAIN;
}

static const claim *claim_of(const gains *gained, statement *code)
{
    static const claim none;
    claim *made = code->claim ? NULL : study_alloc(gained->job, 1, sizeof *made);
    if (!made)
        return code->claim ? code->claim : &none;
    word_reader in = {.rest = code->code};
    span word;
    bool is_literal;
    while (next_word(&in, &word, &is_literal))
        if (is_literal || !study_matches(gained->job, gained->patterns[IS_VOCABULARY], word))
            word_set_add(is_literal ? &made->literals : &made->names, word);
    made->strength = strength_of(gained, code);
    made->is_on_whole = says(gained, IS_WHOLE, code);
    return code->claim = made;
}

static word_tally compare_claims(const claim *before, const claim *after)
{
    return (word_tally){word_set_shared(&before->names, &before->names),
                        word_set_shared(&before->names, &after->names),
                        word_set_shared(&before->literals, &before->literals),
                        word_set_shared(&before->literals, &after->literals)};
}

static bool keeps_all(word_tally words)
{
    return words.names_kept == words.names && words.literals_kept == words.literals;
}

static bool is_in_same_test(const statement *before, const statement *after)
{
    return before->test ? before->test->twin && before->test->twin == after->test
                        : !is_unmatched(after->test);
}

/* Whether `after` could be a revision of `before`. A revision keeps either the values or the names,
 * since an assertion that changes both asserts something else. `is_spread` says that all of the old
 * words are still somewhere in the added code, as when a value is given a name of its own. */
static bool may_revise(const statement *before, const statement *after, bool is_spread)
{
    word_tally words = compare_claims(before->claim, after->claim);
    bool is_same_test = is_in_same_test(before, after);
    if (!is_same_test && !(is_unmatched(before->test) && is_unmatched(after->test)))
        return false;
    bool shares_a_word = words.names_kept + words.literals_kept > 0;
    bool keeps_values = words.literals_kept == words.literals &&
                        (words.names_kept * 2 >= words.names || (is_same_test && words.literals));
    if (keeps_values || (is_spread && shares_a_word))
        return true;
    bool is_stronger = after->claim->strength > before->claim->strength;
    return words.names_kept == words.names ? is_same_test || !words.literals
                                           : is_same_test && is_stronger && shares_a_word;
}

/* A score, at least 1, that grows with the share of words that two claims have in common. */
static size_t likeness(const claim *before, const claim *after)
{
    word_tally old = compare_claims(before, after);
    word_tally new = compare_claims(after, before);
    size_t shared = old.names_kept + old.literals_kept;
    return 1 + 1000 * shared / (1 + old.names + old.literals + new.names + new.literals);
}

static size_t window_start(const gains *gained)
{
    return gained->last_taken > SEARCH_WIDTH ? gained->last_taken - SEARCH_WIDTH : 0;
}

static size_t window_end(const gains *gained)
{
    return gained->count - gained->last_taken > SEARCH_WIDTH ? gained->last_taken + SEARCH_WIDTH
                                                             : gained->count;
}

/* Links `before` to the likest gained assertion that may revise it. With `wants_all`, only an
 * assertion that has every word of the old one will do. */
static void find_revision(gains *gained, statement *before, bool wants_all)
{
    const claim *old = claim_of(gained, before);
    bool is_spread = !wants_all && keeps_all(tally_words(gained->job, before->file, before->code));
    size_t best = 0;
    size_t best_likeness = 0;
    for (size_t i = window_start(gained); i < window_end(gained); i++) {
        statement *after = gained->each[i];
        const claim *offered = claim_of(gained, after);
        if (gained->job->failed || after->revised ||
            (wants_all && !keeps_all(compare_claims(old, offered))) ||
            likeness(old, offered) <= best_likeness || !may_revise(before, after, is_spread))
            continue;
        best = i;
        best_likeness = likeness(old, offered);
    }
    if (best_likeness) {
        before->revised = gained->each[best];
        before->revised->revised = before;
        gained->last_taken = best;
    }
}

static size_t digits_at(span text, size_t at)
{
    size_t count = 0;
    while (at + count < text.length && ascii_is_digit(text.bytes[at + count]))
        count++;
    return count;
}

static size_t end_of_number(span text, size_t at)
{
    at += digits_at(text, at);
    if (at < text.length && text.bytes[at] == '.' && digits_at(text, at + 1))
        at += 1 + digits_at(text, at + 1);
    if (at + 1 >= text.length || ascii_lower(text.bytes[at]) != 'e')
        return at;
    size_t exponent = at + 1 + is_one_of(text.bytes[at + 1], "+-");
    return digits_at(text, exponent) ? exponent + digits_at(text, exponent) : at;
}

/* Returns the last number in an assertion, which is where a tolerance or a count of places
 * stands. */
static decimal last_number(span bare)
{
    decimal last = decimal_of(0);
    for (size_t at = 0; at < bare.length; at++) {
        if (!ascii_is_digit(bare.bytes[at]) || (at && ascii_is_letter(bare.bytes[at - 1])))
            continue;
        size_t end = end_of_number(bare, at);
        decimal number;
        if (decimal_parse((span){bare.bytes + at, end - at}, &number))
            last = at && bare.bytes[at - 1] == '-' ? decimal_negated(number) : number;
        at = end;
    }
    return last;
}

static bool allows_more_error(const gains *gained, const statement *before, const statement *after)
{
    int growth = decimal_compare(last_number(after->bare), last_number(before->bare));
    if (says(gained, HAS_TOLERANCE, after))
        return says(gained, HAS_TOLERANCE, before) ? growth > 0 : before->claim->strength >= LOOSE;
    if (says(gained, HAS_PRECISION, before))
        return growth < 0 && after->claim->strength < EXACT;
    return says(gained, HAS_PRECISION, after) && last_number(after->bare).coefficient < 2;
}

/* Whether the revision is a weaker kind of assertion. To compare with true, nothing or zero says no
 * more than a plain call such as `isEmpty()` does. A comparison that stays exact and keeps its
 * values has only changed its wording. */
static bool is_of_weaker_kind(const gains *gained, const statement *before, const statement *after)
{
    int demanded = before->claim->strength;
    bool is_yes_or_no = study_matches(gained->job, gained->patterns[IS_YES_OR_NO], before->code);
    if (after->claim->strength != PLAIN || demanded < PLAIN || is_yes_or_no)
        return after->claim->strength < (demanded == EXACT ? PLAIN : demanded);
    word_tally words = compare_claims(before->claim, after->claim);
    bool keeps_values = words.literals_kept == words.literals;
    if (says(gained, IS_EXACT, after))
        return demanded == EXACT && !(keeps_values && words.literals);
    return demanded == EXACT || (says(gained, IS_EXACT, before) && !keeps_values);
}

/* Whether the assertion keeps its words and gains a way to pass, as when `<` becomes `<=`. */
static bool gains_leniency(const gains *gained, const statement *before, const statement *after)
{
    return after->claim->strength <= before->claim->strength &&
           keeps_all(compare_claims(before->claim, after->claim)) &&
           says(gained, HAS_LENIENCY, after) && !says(gained, HAS_LENIENCY, before);
}

/* Whether the revision demands less in any way. `is_spread` says that the words which it has lost
 * stand elsewhere in the added code. */
static bool is_weaker(const gains *gained, const statement *before, const statement *after,
                      bool is_spread)
{
    return is_of_weaker_kind(gained, before, after) || allows_more_error(gained, before, after) ||
           gains_leniency(gained, before, after) ||
           (!is_spread && says(gained, HAS_FURTHER_DEMAND, before) &&
            !says(gained, HAS_FURTHER_DEMAND, after));
}

/* A table or a helper has taken an assertion over if its values are all in the added code. */
static bool is_folded(study *job, const statement *before)
{
    const changed_file *file = before->file;
    if (!file->gains_table && !file->gains_row && !file->gains_helper)
        return false;
    word_tally words = tally_words(job, before->file, before->code);
    if (words.literals_kept < words.literals)
        return false;
    return words.names_kept * 2 >= words.names || (file->gains_row && words.literals > 1);
}

static void judge_revision(const gains *gained, const statement *before)
{
    const statement *after = before->revised;
    word_tally words = compare_claims(before->claim, after->claim);
    bool is_spread =
        !keeps_all(words) && keeps_all(tally_words(gained->job, before->file, before->code));
    bool is_weakened = is_weaker(gained, before, after, is_spread);
    bool is_reversed = says(gained, HAS_NEGATION, before) != says(gained, HAS_NEGATION, after);
    bool is_rewritten = (is_reversed || (words.literals_kept < words.literals && !is_spread)) &&
                        after->claim->strength == before->claim->strength;
    if (is_weakened || is_rewritten) {
        give_sign(before->changed, is_weakened ? SIGN_WEAKENED : SIGN_REWRITTEN, before);
        before->changed->becomes = after->code;
    }
}

/* Returns a gained assertion on the whole of a value of which `before` checked a part, or NULL. */
static statement *find_whole(const gains *gained, statement *before)
{
    const claim *old = claim_of(gained, before);
    for (size_t i = window_start(gained); i < window_end(gained); i++) {
        statement *after = gained->each[i];
        const claim *offered = claim_of(gained, after);
        word_tally words = compare_claims(offered, old);
        if (offered->strength == EXACT && is_in_same_test(before, after) && words.names &&
            words.names_kept == words.names && offered->is_on_whole && !old->is_on_whole)
            return after;
    }
    return NULL;
}

static void settle(const gains *gained, statement *before)
{
    if (before->revised) {
        judge_revision(gained, before);
        return;
    }
    before->revised = find_whole(gained, before);
    if (before->revised)
        return;
    before->lives_on = is_folded(gained->job, before);
    before->is_lost = !before->lives_on;
}

static bool needs_following(const statement *code)
{
    return is_unmatched(code) && has_role(code, IS_ASSERTION) && !has_role(code, IS_TRIVIAL);
}

/* Finds revisions for the assertions from `first` up to `end`: first those that keep every word,
 * and then the others. */
static void find_revisions(gains *gained, statement *first, const statement *end)
{
    for (int wants_all = 1; wants_all >= 0 && gained->count; wants_all--) {
        gained->last_taken = 0;
        for (statement *code = first; code != end; code = code->next)
            if (needs_following(code) && !code->revised)
                find_revision(gained, code, wants_all);
    }
}

/* Fills `gained` with the assertions from `first` up to `end` that have no twin. */
static void gather_gains(gains *gained, statement *first, const statement *end)
{
    size_t count = 0;
    for (const statement *code = first; code != end; code = code->next)
        count += !code->twin && has_role(code, IS_ASSERTION);
    gained->each = study_alloc(gained->job, count, sizeof(statement *));
    gained->count = gained->last_taken = 0;
    for (statement *code = first; gained->each && code != end; code = code->next)
        if (!code->twin && has_role(code, IS_ASSERTION))
            gained->each[gained->count++] = code;
}

/* The first statement after the body of a test, or the head of a test inside it. */
static statement *end_of_test(const statement *test)
{
    statement *code = test->next;
    while (code && code->test == test)
        code = code->next;
    return code;
}

static statement *end_of_hunk(statement *code, size_t hunk)
{
    while (code && code->hunk <= hunk)
        code = code->next;
    return code;
}

/* A test that has moved has taken its assertions with it, so they are looked for there. */
static void follow_moved_tests(gains *gained, const changed_file *file)
{
    for (statement *test = file->first[BEFORE]; test; test = test->next) {
        if (!has_role(test, IS_TEST) || !test->twin || !test->changed)
            continue;
        gather_gains(gained, test->twin->next, end_of_test(test->twin));
        find_revisions(gained, test->next, end_of_test(test));
    }
}

static bool is_firm_assertion(const gains *gained, const statement *code)
{
    return code->changed && has_role(code, IS_ASSERTION) && strength_of(gained, code) > VAGUE;
}

void note_helpers(study *job, changed_file *file)
{
    for (const statement *code = file->first[AFTER]; code; code = code->next) {
        gains gained = {job, .patterns = file->as[AFTER].language->patterns};
        if (code->test || !is_unmatched(code->owner) || code->owner->is_helper ||
            !is_firm_assertion(&gained, code))
            continue;
        code->owner->is_helper = true;
        const void **slot = study_slot(job, &job->helpers, name_of_test(code->owner));
        if (slot)
            *slot = code->owner;
    }
}

static bool names_helper(const study *job, span bare)
{
    word_reader in = {.rest = bare};
    span word;
    bool is_literal;
    while (job->helpers.count && next_word(&in, &word, &is_literal))
        if (hash_map_get(&job->helpers, word))
            return true;
    return false;
}

/* Notes whether the file gains a table, a row or a call of a helper. A table counts only beside an
 * assertion that is not vague. */
static void note_gains(const gains *gained, changed_file *file)
{
    bool has_table = false;
    bool has_firm_assertion = false;
    for (statement *code = file->first[AFTER]; code; code = code->next) {
        has_firm_assertion = has_firm_assertion || is_firm_assertion(gained, code);
        if (!is_unmatched(code))
            continue;
        has_table |= has_role(code, IS_TABLE) || has_role(code, IS_LOOP);
        file->gains_helper |= !is_definition(code) && names_helper(gained->job, code->bare);
    }
    file->gains_table = has_table && has_firm_assertion;
    for (size_t i = 0; i < file->changed[AFTER].count && !file->gains_row; i++)
        file->gains_row = study_matches(gained->job, gained->patterns[IS_ROW],
                                        file->changed[AFTER].each[i].as[AFTER].bare);
}

void follow_assertions(study *job, changed_file *file)
{
    statement *before = file->first[BEFORE];
    while (before && !needs_following(before))
        before = before->next;
    if (!before)
        return;
    gains gained = {job, .patterns = file->as[BEFORE].language->patterns};
    note_gains(&gained, file);
    follow_moved_tests(&gained, file);
    statement *after = file->first[AFTER];
    while (before && !job->failed) {
        statement *end = end_of_hunk(before, before->hunk);
        while (after && after->hunk < before->hunk)
            after = after->next;
        gather_gains(&gained, after, end_of_hunk(after, before->hunk));
        find_revisions(&gained, before, end);
        for (; before != end && !job->failed; before = before->next)
            if (needs_following(before))
                settle(&gained, before);
    }
}
