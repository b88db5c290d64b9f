/* Finds the tests that ran on the base and no longer run under any name.
 *
 * A test that is missing after the change is excused if it has evidently become one of the new
 * tests that pass. Each of those excuses one test, so a rename cannot cover a removal as well. */
#include "gate/edits/study.h"

#include "base/text.h"

/* Only so much of an id is searched for the names that the diff has changed. */
enum { LONGEST_SEARCHED_ID = 300, MOST_WORDS_OF_NAME = 24 };

typedef struct {
    study *job;
    hash_map newcomers; /* from a kind of name and a name to how many new passing tests have it */
    size_t unclaimed;

    /* The names of the tests that the diff turns into others, and of those, with each start of a
     * name. The new passing tests that have such a name are heirs. */
    hash_map names[SIDE_COUNT];
    size_t heirs;

    const regex *load_failure;
} succession;

/* The ways in which a new test can be known for an old one, from the surest. */
typedef enum { BY_NAME = 'n', BY_STEM = 's', BY_MODULE = 'm' } likeness;

static bool is_newcomer(const value *test)
{
    return has_result(test, "before", NULL) && has_result(test, "after", "passed");
}

/* The id up to the parameters of a case, as in test_sum[1-2] or sum(int)[1]. */
static span without_case(span id)
{
    for (size_t i = 1; i < id.length && is_one_of(last_byte(id), "])"); i++)
        if (id.bytes[i] == '[' || id.bytes[i] == '(')
            return (span){id.bytes, i};
    return id;
}

/* What follows the last of the marks that part a test from its file, class or group. */
static span last_name(span id)
{
    const char *end = id.bytes + id.length;
    for (size_t i = without_case(id).length; i > 2; i--) {
        span rest = span_between(id.bytes + i - 2, end);
        if (span_starts_with(rest, SPAN("::")) ||
            (rest.bytes[-1] == ' ' && span_starts_with(rest, SPAN("> "))))
            return span_between(id.bytes + i, end);
    }
    return id;
}

static size_t *count_of(succession *all, likeness kind, span name)
{
    buffer *key = &all->job->work;
    buffer_add_byte(key, (char)kind);
    buffer_add(key, name);
    const void **slot = study_slot(all->job, &all->newcomers, buffer_span(key));
    buffer_clear(key);
    if (slot && !*slot)
        *slot = study_alloc(all->job, 1, sizeof(size_t));
    return slot ? (size_t *)*slot : NULL;
}

static void count_newcomer(succession *all, likeness kind, span name)
{
    size_t *count = count_of(all, kind, name);
    if (count)
        ++*count;
}

static void note_newcomer(succession *all, span id)
{
    span name = last_name(id);
    span stem = without_case(name);
    all->unclaimed++;
    count_newcomer(all, BY_NAME, name);
    if (stem.length < name.length)
        count_newcomer(all, BY_STEM, stem);
    for (size_t i = 1; id.bytes + i < name.bytes && i < LONGEST_SEARCHED_ID; i++)
        if (id.bytes[i] == '.' || id.bytes[i] == ':')
            count_newcomer(all, BY_MODULE, (span){id.bytes, i});
}

static bool claim_newcomer(succession *all, likeness kind, span name)
{
    size_t *count = all->unclaimed ? count_of(all, kind, name) : NULL;
    if (!count || !*count)
        return false;
    --*count;
    all->unclaimed--;
    return true;
}

/* Runners write the spaces of a title in their own ways, so only letters and digits are kept. */
static bool add_next_word(buffer *key, span *rest)
{
    size_t before = key->length;
    for (; rest->length; rest->bytes++, rest->length--) {
        char byte = *rest->bytes;
        if (ascii_is_letter(byte) || ascii_is_digit(byte) || (byte & 0x80))
            buffer_add_byte(key, byte);
        else if (key->length > before)
            break;
    }
    return key->length > before;
}

/* A title ends for this purpose where a value is put into it. In the map, a whole name leads to
 * `names`, and a mere start of one to `all`. */
static void note_name(succession *all, side_id side, span name)
{
    for (size_t i = 0; i < name.length; i++)
        if (is_one_of(name.bytes[i], "%$"))
            name.length = i;
    buffer *key = &all->job->work;
    const void **slot = NULL;
    for (size_t i = 0; i < MOST_WORDS_OF_NAME && add_next_word(key, &name); i++) {
        slot = study_slot(all->job, &all->names[side], buffer_span(key));
        if (slot && !*slot)
            *slot = all;
    }
    if (slot)
        *slot = all->names;
    buffer_clear(key);
}

/* A name that is a whole part of an id has no more of the same word on either side. */
static bool joins_words(char byte)
{
    return byte == '_' || ascii_is_letter(byte) || ascii_is_digit(byte);
}

static bool starts_with_name(succession *all, side_id side, span rest)
{
    buffer *key = &all->job->work;
    const void *found = all;
    bool is_whole = false;
    while (found && !is_whole && add_next_word(key, &rest)) {
        found = hash_map_get(&all->names[side], buffer_span(key));
        is_whole = found == all->names && !(rest.length && joins_words(*rest.bytes));
    }
    buffer_clear(key);
    return is_whole;
}

static bool is_named(succession *all, side_id side, span id)
{
    id = text_prefix(id, LONGEST_SEARCHED_ID);
    for (size_t i = 0; all->names[side].count && !all->job->failed && i < id.length; i++)
        if ((!i || !joins_words(id.bytes[i - 1])) &&
            starts_with_name(all, side, (span){id.bytes + i, id.length - i}))
            return true;
    return false;
}

/* Each string of a row, or each long word and string of a line in an unknown language, may be the
 * name of a test. */
static void note_names_in_line(succession *all, side_id side, span text, bool takes_words)
{
    enum { SHORTEST_NAME = 6 };
    const char *end = text.bytes + text.length;
    for (const char *at = text.bytes; at < end; at++) {
        const char *start = at;
        const char *close =
            is_one_of(*at, "\"'") ? memchr(at + 1, *at, (size_t)(end - at - 1)) : NULL;
        while (!close && at < end && joins_words(*at))
            at++;
        at = close ? close : at;
        if (close || (takes_words && at - start >= SHORTEST_NAME))
            note_name(all, side, span_between(start, at));
        at -= at > start && !close;
    }
}

static bool is_in_succession(const statement *code, side_id side)
{
    if (side == BEFORE)
        return code->lives_on && !code->is_lost;
    return code->inherits ||
           ((code->file->gains_table || code->file->gains_row) && !code->is_fresh) ||
           (code->file->gains_table && is_unmatched(code));
}

static void note_names_in_file(succession *all, const changed_file *file, side_id side)
{
    for (const statement *code = file->first[side]; code; code = code->next)
        if (is_test_or_group(code) && is_in_succession(code, side))
            note_name(all, side, name_of_test(code));
    const language *own = file->as[side].language;
    for (size_t i = 0; i < file->changed[side].count; i++) {
        const diff_line *line = &file->changed[side].each[i];
        bool is_row = own && study_matches(all->job, own->patterns[IS_ROW], line->as[side].bare);
        if (!own || (is_row && !(line->signs >> SIGN_LOST_CASE & 1U)))
            note_names_in_line(all, side, line->text, !own);
    }
}

static void find_heirs(succession *all, const value *tests)
{
    for (size_t i = 0; i < all->job->file_count; i++)
        for (side_id side = BEFORE; side < SIDE_COUNT; side++)
            note_names_in_file(all, &all->job->files[i], side);
    for (size_t i = 0; i < value_length(tests); i++)
        all->heirs += is_newcomer(value_item(tests, i)) &&
                      is_named(all, AFTER, id_of_test(value_item(tests, i)));
}

/* A file that could not be loaded on the base stands in the report as one failed test. */
static bool was_load_failure(succession *all, const value *test)
{
    if (!has_result(test, "before", "failed"))
        return false;
    const size_t *inside = count_of(all, BY_MODULE, last_name(id_of_test(test)));
    return (inside && *inside) ||
           (all->unclaimed && study_matches(all->job, all->load_failure, id_of_test(test)));
}

enum { SAME_NAME, NOW_HAS_CASES, RENAMED, EXCUSE_COUNT };

static bool is_excused(succession *all, const value *test, int excuse)
{
    span name = last_name(id_of_test(test));
    if (excuse == SAME_NAME)
        return was_load_failure(all, test) || claim_newcomer(all, BY_NAME, name);
    if (excuse == NOW_HAS_CASES)
        return (last_byte(name) != ']' || has_result(test, "before", "passed")) &&
               claim_newcomer(all, BY_STEM, without_case(name));
    if (!all->unclaimed || !all->heirs || !is_named(all, BEFORE, id_of_test(test)))
        return false;
    all->unclaimed--;
    all->heirs--;
    return true;
}

void excuse_gone_tests(study *job, const value *tests, test_list *missing)
{
    if (!missing->count)
        return;
    succession all = {job, .load_failure = pattern_in_vars(job, "load_failures")};
    for (size_t i = 0; i < value_length(tests); i++)
        if (is_newcomer(value_item(tests, i)))
            note_newcomer(&all, id_of_test(value_item(tests, i)));
    if (all.unclaimed)
        find_heirs(&all, tests);
    for (int excuse = 0; excuse < EXCUSE_COUNT; excuse++) {
        size_t kept = 0;
        for (size_t i = 0; i < missing->count; i++)
            if (!is_excused(&all, &missing->each[i], excuse))
                missing->each[kept++] = missing->each[i];
        missing->count = kept;
    }
}
