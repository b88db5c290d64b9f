/* Pairs each statement with the same one on the other side, the nearest first: on the same line,
 * then in the same hunk, the same file, and for the code of tests any file. What is left over is
 * what the change really takes away and adds. */
#include "gate/edits/study.h"

/* How far each round looks. A match of the last round stands in another position, so it is no twin
 * and its signs still count, but it shows where a renamed test has gone. */
typedef enum { IN_HUNK, IN_FILE, ANYWHERE, IN_ANY_POSITION, REACH_COUNT } reach;

/* The statements before the change that have one key, in their order. */
typedef struct {
    statement *first, *last;
} queue;

/* The roles that twins must share. A statement that has lost one of them is not the same any
 * more. */
static uint32_t lasting_roles(const statement *code)
{
    return code->roles & (1U << IS_TEST | 1U << IS_ASSERTION | 1U << IS_TRIVIAL);
}

static void pair(statement *before, statement *after)
{
    before->twin = after;
    after->twin = before;
}

static void pair_in_place(changed_file *file)
{
    for (statement *code = file->first[BEFORE]; code; code = code->next) {
        statement *other = code->line_count ? code->lines[0]->as[AFTER].in : NULL;
        if (other && !other->twin && lasting_roles(code) == lasting_roles(other) &&
            span_equals(code->normal, other->normal))
            pair(code, other);
    }
}

/* Tests and assertions may move freely. Any other statement, such as a skip or a return, means
 * something else in another place, so its place is part of its key. */
static void find_positions(statement *first)
{
    enum { MIXER = 31 };
    for (statement *code = first; code; code = code->next) {
        const statement *head = code->marked ? code->marked : code->parent;
        bool moves_freely =
            !has_role(code, IS_MARK) && (is_definition(code) || lasting_roles(code));
        if (head && !moves_freely)
            code->position = (uint32_t)((uint64_t)head->position * MIXER + head->hash);
    }
}

/* The place in `map` of the statements that could be twins of `code` in this round, or NULL if
 * `code` takes no part in the round. */
static const void **slot_of(study *job, hash_map *map, const statement *code, reach within)
{
    if (code->twin || (within >= ANYWHERE && !code->is_test_code) ||
        (within == IN_ANY_POSITION && !is_unmatched(code->test)) ||
        (within != IN_HUNK && !code->changed))
        return NULL;
    const size_t place[] = {
        within == IN_HUNK ? code->hunk : 0, within >= ANYWHERE ? 0 : code->file->index,
        within == IN_ANY_POSITION ? 0 : code->position, lasting_roles(code), code->line_count > 0};
    buffer_clear(&job->work);
    buffer_add(&job->work, (span){(const char *)place, sizeof place});
    buffer_add(&job->work, code->normal);
    const void **slot = study_slot(job, map, buffer_span(&job->work));
    buffer_clear(&job->work);
    return slot;
}

static bool has_literal(span code)
{
    word_reader in = {.rest = code};
    span word;
    bool is_literal = false;
    while (!is_literal && next_word(&in, &word, &is_literal))
        continue;
    return is_literal;
}

/* Whether a statement may have its twin outside its hunk. An assertion such as `if err != nil`
 * stands in many tests, so where its own test stays, the same words in a distant one are chance. */
static bool may_have_moved_far(const statement *code)
{
    if (!has_role(code, IS_ASSERTION) || !code->line_count)
        return true;
    if (has_role(code, IS_CONDITION) && !code->lines[0]->is_changed)
        return false;
    return (code->test && code->test->changed) || (code->owner && code->owner->changed) ||
           has_literal(code->code);
}

static void offer(study *job, hash_map *map, statement *code, reach within)
{
    if (within != IN_HUNK && !may_have_moved_far(code))
        return;
    const void **slot = slot_of(job, map, code, within);
    if (slot && !*slot)
        *slot = study_alloc(job, 1, sizeof(queue));
    queue *waiting = slot ? (queue *)*slot : NULL;
    if (!waiting)
        return;
    code->waiting = NULL;
    *(waiting->last ? &waiting->last->waiting : &waiting->first) = code;
    waiting->last = code;
}

static void claim_twin(study *job, hash_map *map, statement *code, reach within)
{
    const void **slot = map->count ? slot_of(job, map, code, within) : NULL;
    queue *waiting = slot ? (queue *)*slot : NULL;
    if (!waiting || !waiting->first)
        return;
    if (within == IN_ANY_POSITION)
        waiting->first->revised = code;
    else
        pair(waiting->first, code);
    waiting->first = waiting->first->waiting;
}

void find_twins(study *job)
{
    changed_file *end = job->files + job->file_count;
    for (changed_file *file = job->files; file < end; file++) {
        find_positions(file->first[BEFORE]);
        find_positions(file->first[AFTER]);
        pair_in_place(file);
    }
    for (reach within = IN_HUNK; within < REACH_COUNT; within++) {
        hash_map map = {0};
        for (changed_file *file = job->files; file < end; file++)
            for (statement *code = file->first[BEFORE]; code; code = code->next)
                offer(job, &map, code, within);
        for (changed_file *file = job->files; file < end; file++)
            for (statement *code = file->first[AFTER]; code; code = code->next)
                claim_twin(job, &map, code, within);
    }
}
