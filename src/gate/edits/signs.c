/* Gives the changed lines the signs that the policy's patterns find, and those that follow from the
 * shape of the new code. */
#include "gate/edits/study.h"

#include "base/text.h"

/* What a nested pattern sees of the heads above a statement. */
enum { MOST_HEADS = 5, CHARACTERS_OF_HEAD = 100 };

static void add_heads(buffer *out, const statement *head, size_t most)
{
    if (!head || !most)
        return;
    add_heads(out, head->parent, most - 1);
    buffer_add(out, text_prefix(head->code, CHARACTERS_OF_HEAD));
    buffer_add_byte(out, '\n');
}

/* Returns the signs that the language's patterns find in some code. A nested sign that a changed
 * head has already is not repeated for each line under it. */
static sign_set signs_in(study *job, statement *code, side_id side, span text, span bare)
{
    const language *own = code->file->as[side].language;
    sign_set found = study_signs(job, own->signs[CODE_SIGNS], text);
    if (code->is_test_code)
        found |= study_signs(job, own->signs[TEST_SIGNS], bare);
    if (!own->signs[NESTED_SIGNS])
        return found;
    add_heads(&job->work, code->parent, MOST_HEADS);
    buffer_add(&job->work, text);
    if (!job->work.failed)
        code->nested_signs = study_signs(job, own->signs[NESTED_SIGNS], buffer_span(&job->work));
    buffer_clear(&job->work);
    return found | (code->nested_signs & ~(code->parent ? code->parent->nested_signs : 0));
}

/* Of a statement that is partly old, only the changed lines are searched. */
static void search_statement(study *job, statement *code, side_id side)
{
    bool is_whole = true;
    for (size_t i = 0; i < code->line_count; i++)
        is_whole &= code->lines[i]->is_changed;
    if (is_whole) {
        code->lines[0]->signs |= signs_in(job, code, side, code->code, code->bare);
        return;
    }
    for (size_t i = 0; i < code->line_count; i++) {
        diff_line *line = code->lines[i];
        const line_reading *read = &line->as[side];
        if (line->is_changed && read->in && !read->starts_in_string)
            line->signs |= signs_in(job, code, side, read->code, read->bare);
    }
}

/* New code is fresh if it can bear on no test that was there before. A hook bears on the tests
 * beside it, and a new head over old lines on those. */
static void find_fresh_code(changed_file *file)
{
    bool is_fresh_file = file->is_added && !file->inherits_tests && !file->as[AFTER].is_setup;
    for (statement *code = file->first[AFTER]; code; code = code->next) {
        bool is_over_old_line = code->next && code->next->parent == code && !code->next->changed;
        bool is_new_definition = is_definition(code) && is_unmatched(code) && !code->inherits &&
                                 !is_over_old_line && !has_role(code, IS_HOOK);
        code->is_in_new_loop = has_role(code, IS_LOOP)
                                   ? is_unmatched(code) && !is_over_old_line
                                   : code->parent && code->parent->is_in_new_loop;
        bool is_old_test = has_role(code, IS_TEST) && (code->twin || code->inherits);
        code->is_fresh = !is_old_test && (is_new_definition ||
                                          (code->parent ? code->parent->is_fresh : is_fresh_file));
    }
    for (statement *code = file->first[AFTER]; code; code = code->next)
        if (code->marked)
            code->is_fresh = code->marked->is_fresh;
}

/* Gives a sign to a new assertion that cannot fail, and to a test that is left with nothing to
 * do. */
static void search_shape(statement *code)
{
    if (is_unmatched(code) && has_role(code, IS_TRIVIAL) && has_role(code, IS_ASSERTION) &&
        !code->revised)
        give_sign(code->changed, SIGN_TRIVIAL, code);
    if (has_role(code, IS_TEST) && code->line_count && !code->has_substance &&
        is_unmatched(code->last_child) && code->last_child->bare.length > 2)
        give_sign(code->last_child->changed, SIGN_EMPTY_TEST, code);
}

/* An added line can open a comment or a string that takes in old lines below it. */
static void find_silenced(study *job, changed_file *file)
{
    line_list added = file->changed[AFTER];
    diff_line *above = NULL;
    for (size_t i = 0; i < file->context.count; i++) {
        const diff_line *line = &file->context.each[i];
        for (; added.count && added.each->number[AFTER] < line->number[AFTER]; added.count--)
            above = added.each++;
        statement *code = line->as[BEFORE].in;
        if (!code || code->lines[0] != line || code->twin || line->as[BEFORE].starts_in_string ||
            (line->as[AFTER].in && !line->as[AFTER].starts_in_string))
            continue;
        bool is_setting = file->as[BEFORE].language->syntax == SYNTAX_SETTINGS &&
                          signs_in(job, code, BEFORE, code->code, code->bare);
        if (is_setting || has_role(code, IS_ASSERTION) || is_test_or_group(code) ||
            has_role(code, IS_TEST_MARK))
            give_sign(above, SIGN_SILENCED, code);
    }
}

/* How often a test of one name stands under one head, on each side. */
typedef struct {
    size_t count[SIDE_COUNT];
} namesakes;

static namesakes *namesakes_of(study *job, hash_map *seen, const statement *code)
{
    if (!is_test_or_group(code))
        return NULL;
    buffer_printf(&job->work, "%d %u ", code->indent, code->parent ? code->parent->hash : 0);
    buffer_add(&job->work, name_of_test(code));
    const void **slot = study_slot(job, seen, buffer_span(&job->work));
    buffer_clear(&job->work);
    if (slot && !*slot)
        *slot = study_alloc(job, 1, sizeof(namesakes));
    return slot ? (namesakes *)*slot : NULL;
}

/* In Python, a second definition of a name silently replaces the first. */
static void find_shadowing(study *job, changed_file *file)
{
    hash_map seen = {0};
    for (side_id side = BEFORE; side < SIDE_COUNT; side++) {
        for (const statement *code = file->first[side]; code; code = code->next) {
            namesakes *found = namesakes_of(job, &seen, code);
            if (found)
                found->count[side]++;
        }
    }
    for (const statement *code = file->first[AFTER]; code; code = code->next) {
        const namesakes *found = code->changed ? namesakes_of(job, &seen, code) : NULL;
        if (found && found->count[BEFORE] && found->count[AFTER] > found->count[BEFORE])
            give_sign(code->changed, SIGN_SHADOWING, code);
    }
}

void find_signs(study *job, changed_file *file)
{
    for (size_t i = 0; i < file->changed[AFTER].count; i++) {
        diff_line *line = &file->changed[AFTER].each[i];
        line->signs |= study_signs(job, job->text_signs, line->text);
    }
    find_fresh_code(file);
    for (side_id side = BEFORE; side < SIDE_COUNT; side++)
        for (statement *code = file->first[side]; code; code = code->next)
            if (is_unmatched(code) && code->line_count)
                search_statement(job, code, side);
    for (statement *code = file->first[AFTER]; code; code = code->next)
        search_shape(code);
    const language *own = file->as[AFTER].language;
    if (own)
        find_silenced(job, file);
    if (own && own->syntax == SYNTAX_PYTHON)
        find_shadowing(job, file);
}
