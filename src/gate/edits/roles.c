/* Says what each statement of a file with tests is: a test, an assertion, a condition and so on. */
#include "gate/edits/study.h"

#include "base/pieces.h"

static void set_role(statement *code, pattern_id role, bool has_it)
{
    code->roles = has_it ? code->roles | 1U << role : code->roles & ~(1U << role);
}

/* Gives `code` a role that it has because of `cause`, so that a change to `cause` is a change to
 * both. */
static void take_role(statement *code, pattern_id role, const statement *cause)
{
    set_role(code, role, true);
    if (!code->changed)
        code->changed = cause->changed;
}

static void match_roles(study *job, const language *own, statement *code)
{
    bool is_punctuation = true;
    for (size_t i = 0; i < code->bare.length && is_punctuation; i++)
        is_punctuation = is_one_of(code->bare.bytes[i], ")]};,\"");
    set_role(code, IS_FILLER, is_punctuation);
    for (pattern_id role = 0; role < ROLE_COUNT && !is_punctuation; role++)
        set_role(code, role, study_matches(job, own->patterns[role], code->bare));
    if (has_role(code, IS_ASSERTION))
        set_role(code, IS_TRIVIAL, study_matches(job, own->patterns[IS_TRIVIAL], code->code));
    if (has_role(code, IS_TEST_MARK) && !has_role(code, IS_MARK))
        set_role(code, IS_TEST, true);
}

/* Gives a statement the roles of the decorators or annotations above it. */
static void take_marks(statement *code)
{
    statement *mark = code->elder;
    for (; has_role(mark, IS_MARK); mark = mark->elder) {
        mark->marked = code;
        if (has_role(mark, IS_TEST_MARK))
            take_role(code, IS_TEST, mark);
        if (has_role(mark, IS_HOOK))
            set_role(code, IS_HOOK, true);
    }
    const statement *above = mark ? mark : code->parent;
    code->shows_marks = above && above->line_count;
}

/* A call that fails the test under a condition, as `t.Errorf` does in Go, asserts the opposite of
 * that condition. So the head counts as the assertion. */
static void place_failure(study *job, const language *own, statement *code)
{
    statement *head = code->parent;
    bool has_head = !has_role(code, IS_CONDITION) && has_role(head, IS_CONDITION) &&
                    head->line_count && !has_role(code, IS_ASSERTION);
    statement *asserting = has_head ? head : code;
    if (has_head && has_role(head, IS_ASSERTION))
        return;
    take_role(asserting, IS_ASSERTION, code);
    set_role(asserting, IS_TRIVIAL, study_matches(job, own->patterns[IS_TRIVIAL], asserting->code));
}

/* Whether the function around a statement may be a test. It may be wherever the hunk does not show
 * its head, or the marks above that. */
static bool may_be_test(const language *own, const statement *owner)
{
    return !owner || is_test_or_group(owner) ||
           (own->patterns[IS_TEST_MARK] && !owner->shows_marks && !owner->changed);
}

static void inherit_from_parent(const file_role *role, statement *code)
{
    statement *parent = code->parent;
    bool starts_anew = !parent || is_definition(parent);
    code->owner = starts_anew ? parent : parent->owner;
    code->test = !parent || has_role(parent, IS_TEST) ? parent : parent->test;
    bool is_head = is_test_or_group(code);
    code->is_in_test = is_head || (role->is_collected && may_be_test(role->language, code->owner));
    code->is_test_code = role->is_test || is_head || (parent && parent->is_test_code);
    bool stays_inside = parent && !has_role(parent, IS_TEST);
    code->is_conditional = has_role(code, IS_CONDITION) || has_role(code, IS_HANDLER) ||
                           (stays_inside && parent->is_conditional);
    if (stays_inside && (parent->test || is_head || !is_definition(parent)))
        code->guards = parent->guards + has_role(parent, IS_GUARD);
}

/* Whether a statement ends a branch that has asserted something, as the return does in `if wantErr
 * { check(err); return }`. */
static bool ends_checked_branch(const statement *code)
{
    if (!has_role(code->parent, IS_CONDITION) || code->parent->last_child != code)
        return false;
    const statement *elder = has_role(code->elder, IS_FILLER) ? code->elder->elder : code->elder;
    return has_role(code->parent, IS_ASSERTION) ||
           (has_role(elder, IS_ASSERTION) && !has_role(elder, IS_TRIVIAL));
}

bool may_cut_short(const statement *code)
{
    enum { MOST_AHEAD = 4 };
    bool is_above_assertion = false;
    const statement *below = code->next;
    for (size_t i = 0; i < MOST_AHEAD && below && below->hunk == code->hunk; i++) {
        is_above_assertion |= (has_role(below, IS_ASSERTION) || has_role(below, IS_FAILURE)) &&
                              below->twin && below->owner == code->owner;
        below = below->next;
    }
    return (code->is_in_test || is_above_assertion) && !ends_checked_branch(code);
}

/* Whether the runner would pass over something that looks like a test. In Python, a function inside
 * a test is no test, whatever its name. A method only seems to be inside the heading of its hunk,
 * if git has taken that from the method above. */
static bool is_never_run(const file_role *role, const statement *code)
{
    bool is_method = span_holds(code->bare, SPAN("(self"));
    bool is_nested = has_role(code->parent, IS_TEST) && (code->parent->line_count || !is_method);
    return !role->is_collected || has_role(code, IS_NEVER_RUN) ||
           (role->language->syntax == SYNTAX_PYTHON && is_nested);
}

static void find_own_roles(study *job, const file_role *role, statement *code)
{
    match_roles(job, role->language, code);
    if (!has_role(code, IS_MARK))
        take_marks(code);
    if (has_role(code, IS_TEST) && is_never_run(role, code)) {
        set_role(code, IS_TEST, false);
        set_role(code, IS_DEFINITION, true);
    }
    if (has_role(code, IS_FAILURE))
        place_failure(job, role->language, code);
    if (has_role(code, IS_HANDLER) && code->elder && !has_role(code->elder, IS_HANDLER))
        set_role(code->elder, IS_GUARD, true);
    if (code->parent && !has_role(code, IS_FILLER) && !has_role(code, IS_TRIVIAL))
        code->parent->has_substance = true;
}

void give_roles(study *job, changed_file *file, side_id side)
{
    const file_role *role = &file->as[side];
    if (!role->is_test && !role->is_collected)
        return;
    for (statement *code = file->first[side]; code; code = code->next)
        find_own_roles(job, role, code);
    for (statement *code = file->first[side]; code; code = code->next)
        inherit_from_parent(role, code);
    for (statement *code = file->first[side]; code; code = code->next) {
        if (code->marked) {
            code->is_test_code = code->marked->is_test_code;
            code->is_in_test = is_test_or_group(code->marked) || code->test;
            if (has_role(code, IS_ASSERTION) && has_role(code->marked, IS_TEST))
                code->test = code->marked;
        }
        if (!code->is_test_code)
            set_role(code, IS_ASSERTION, false);
    }
}
