/* Finds the tests, assertions and rows of tables that a change takes away or keeps from counting.
 */
#include "gate/edits/study.h"

/* What a statement has become after the change: its twin, its revision, or NULL. */
static statement *successor(const statement *code)
{
    return code->twin ? code->twin : code->revised;
}

static void become(statement *before, statement *after)
{
    before->lives_on = true;
    if (!before->revised)
        before->revised = after;
    after->inherits = true;
}

/* A test lives on in whichever test now holds what it asserted. A line that stays where it was
 * shows that only if a new head stands over it, and not if the head above has swallowed it. */
static void follow_test(statement *code)
{
    statement *test = code->test;
    statement *after = successor(code);
    if (!is_unmatched(test) || has_role(code, IS_FILLER))
        return;
    if (code->lives_on && has_role(code, IS_ASSERTION))
        test->lives_on = true;
    if (after && after->test &&
        (is_unmatched(after->test) || (code->changed && has_role(code, IS_ASSERTION))))
        become(test, after->test);
    else if (after && code->changed && has_role(code, IS_ASSERTION) && !after->test &&
             after->file->gains_table)
        test->lives_on = true;
}

/* Rust finds the tests of a module whatever its name. */
static bool is_rust_module(const statement *head)
{
    return head->file->as[AFTER].language->syntax == SYNTAX_RUST &&
           span_starts_with(head->bare, SPAN("mod "));
}

/* A group is lost if what it held is now inside something that the runner does not collect. */
static void follow_group(statement *code)
{
    statement *group = code->parent;
    statement *head = successor(code) ? successor(code)->parent : NULL;
    if (!has_role(group, IS_GROUP) || has_role(group, IS_TEST) || !is_unmatched(group) ||
        !successor(code) || has_role(code, IS_FILLER))
        return;
    group->lives_on = true;
    if (!is_unmatched(head))
        return;
    head->inherits = true;
    group->is_lost |=
        !code->changed && is_definition(head) && !is_test_or_group(head) && !is_rust_module(head);
}

/* Where the hunk shows no more of a test than its head, a new head of the same name is that test.
 */
static void follow_by_name(study *job, changed_file *file)
{
    hash_map by_name = {0};
    for (statement *code = file->first[AFTER]; code; code = code->next) {
        const void **slot = has_role(code, IS_TEST) && !code->twin
                                ? study_slot(job, &by_name, name_of_test(code))
                                : NULL;
        if (slot)
            *slot = code;
    }
    for (statement *code = file->first[BEFORE]; code && by_name.count && !job->failed;
         code = code->next) {
        if (!has_role(code, IS_TEST) || !is_unmatched(code))
            continue;
        statement *after = (statement *)hash_map_get(&by_name, name_of_test(code));
        if (!after && has_role(code->revised, IS_TEST))
            after = code->revised;
        if (after)
            become(code, after);
        code->lives_on |= has_role(code, IS_ASSERTION) && code->revised;
    }
}

static void note_inheritance(statement *code)
{
    statement *after = successor(code);
    if (after && (has_role(code, IS_TEST) || has_role(code, IS_ASSERTION)))
        after->file->inherits_tests = true;
    if (after && has_role(code, IS_TEST) && after->parent)
        after->parent->inherits = true;
}

/* Whether an assertion carries its own condition, as in `if (strict) expect(x).toBe(1)`. */
static bool guards_itself(const statement *code)
{
    return has_role(code, IS_GUARD) && !code->opens_block && !has_role(code, IS_FAILURE) &&
           !has_role(code, IS_TEST);
}

/* Returns the line that was added to put an old assertion under a condition or a handler, or
 * NULL. */
static diff_line *new_guard(const statement *before, const statement *after)
{
    enum { MOST_HEADS = 8 };
    if (guards_itself(after) && !guards_itself(before))
        return after->changed;
    const statement *head = after->guards > before->guards ? after->parent : NULL;
    for (size_t i = 0; head && head != after->test && i < MOST_HEADS; i++, head = head->parent)
        if (has_role(head, IS_GUARD) && is_unmatched(head) &&
            !(has_role(head, IS_ASSERTION) && has_role(head, IS_CONDITION)))
            return head->changed;
    return NULL;
}

static void report_loss(statement *code)
{
    if (has_role(code, IS_TEST) && is_unmatched(code))
        code->is_lost = !code->lives_on;
    if (code->test && code->test->is_lost)
        return;
    if (code->is_lost)
        give_sign(code->changed, is_test_or_group(code) ? SIGN_LOST_TEST : SIGN_LOST_ASSERTION,
                  code);
    else if (successor(code) && (has_role(code, IS_ASSERTION) || has_role(code, IS_TEST)))
        give_sign(new_guard(code, successor(code)), SIGN_GUARDED, code);
}

static size_t count_values(span bare)
{
    size_t quotes = 0;
    size_t numbers = 0;
    word_reader in = {.rest = bare};
    span word;
    bool is_literal;
    for (size_t i = 0; i < bare.length; i++)
        quotes += bare.bytes[i] == '"';
    while (bare.length && next_word(&in, &word, &is_literal))
        numbers += ascii_is_digit(word.bytes[0]);
    return numbers + quotes / 2;
}

static bool is_in_table(study *job, const diff_line *line, side_id side)
{
    const statement *code = line->as[side].in;
    if (!is_unmatched(code) || !code->is_test_code || has_role(code, IS_ASSERTION) ||
        has_role(code->parent, IS_ASSERTION) || (code->test && code->test->is_lost) ||
        code->is_lost || (code->marked && code->marked->is_lost))
        return false;
    const language *own = code->file->as[side].language;
    return has_role(code, IS_TABLE) ||
           study_matches(job, own->patterns[IS_ROW], line->as[side].bare);
}

/* Counts the values in the tables of one hunk, and steps over its lines. */
static size_t count_in_tables(study *job, line_list *lines, size_t hunk, side_id side)
{
    size_t count = 0;
    for (; lines->count && lines->each->hunk <= hunk; lines->each++, lines->count--)
        if (lines->each->hunk == hunk && is_in_table(job, lines->each, side))
            count += count_values(lines->each->as[side].bare);
    return count;
}

/* A row whose values are nowhere in the added code is lost if the tables of its hunk have shrunk,
 * and otherwise it is rewritten. */
static void find_lost_cases(study *job, changed_file *file)
{
    line_list removed = file->changed[BEFORE];
    line_list added = file->changed[AFTER];
    while (removed.count) {
        diff_line *line = removed.each;
        size_t before = count_in_tables(job, &removed, line->hunk, BEFORE);
        size_t after = before ? count_in_tables(job, &added, line->hunk, AFTER) : 0;
        for (; before && line < removed.each; line++) {
            if (!is_in_table(job, line, BEFORE))
                continue;
            word_tally words = tally_words(job, file, line->as[BEFORE].code);
            bool is_gone = words.literals_kept < words.literals || (!after && !words.literals);
            if (is_gone && count_values(line->as[BEFORE].bare))
                line->signs |= (sign_set)1 << (after < before ? SIGN_LOST_CASE : SIGN_REWRITTEN);
        }
    }
}

void find_losses(study *job, changed_file *file)
{
    if (!file->as[BEFORE].is_test && !file->as[BEFORE].is_collected)
        return;
    follow_by_name(job, file);
    for (statement *code = file->first[BEFORE]; code; code = code->next)
        follow_test(code);
    for (statement *code = file->first[BEFORE]; code; code = code->next) {
        follow_group(code);
        note_inheritance(code);
    }
    for (statement *code = file->first[BEFORE]; code; code = code->next)
        report_loss(code);
    find_lost_cases(job, file);
}
