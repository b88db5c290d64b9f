/* Finds the tests that ran on the base and no longer run under any name.
 *
 * A test that is missing after the change is excused if it has evidently become one of the new
 * tests that pass. Each of those excuses one test, so a rename cannot cover a removal as well. */
#include "gate/edits/study.h"

#include "base/text.h"

/* Only so much of an id is searched for the names that the diff has changed. */
enum { LONGEST_SEARCHED_ID = 300, MOST_WORDS_OF_NAME = 24 };

/* The new passing tests of one command, which missing tests may claim as their successors. */
typedef struct {
    study *job;
    hash_map newcomers; /* from a kind of name and a name to how many new passing tests have it */
    size_t unclaimed;   /* how many of those no missing test has claimed */

    /* The names of the tests that the diff turns into others, and of the tests that they become.
     * note_name() says how they are kept. A new passing test with one of the latter names is an
     * heir. */
    hash_map names[SIDE_COUNT];
    size_t heirs;

    /* Likewise the old and the new titles of the groups that the diff renames or adds. */
    hash_map groups;
    buffer ungrouped;

    const regex *load_failure;
} succession;

/* The ways in which a new test can be known for an old one, from the surest. */
typedef enum { BY_NAME = 'n', BY_OWN_TITLE = 't', BY_STEM = 's', BY_MODULE = 'm' } likeness;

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

/* The name of a test without its case, which in Go is a subtest, as in TestSum/empty. */
static span stem_of(span name)
{
    const char *slash =
        span_starts_with(name, SPAN("Test")) ? memchr(name.bytes, '/', name.length) : NULL;
    return slash ? span_between(name.bytes, slash) : without_case(name);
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
    span stem = stem_of(name);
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

/* Moves the next word of `rest` to the end of `key`, or returns false if there is none. Runners
 * write the spaces of a title in their own ways, so only letters and digits are kept. */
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

/* Adds a name to a map, word by word. The key of the whole name leads to the map itself, and that
 * of each shorter start of it to `all`, so a search knows when to go on. A title is cut at the
 * first % or $, where a value is put into it. */
static void note_name(succession *all, hash_map *names, span name)
{
    for (size_t i = 0; i < name.length; i++)
        if (is_one_of(name.bytes[i], "%$"))
            name.length = i;
    buffer *key = &all->job->work;
    const void **slot = NULL;
    for (size_t i = 0; i < MOST_WORDS_OF_NAME && add_next_word(key, &name); i++) {
        slot = study_slot(all->job, names, buffer_span(key));
        if (slot && !*slot)
            *slot = all;
    }
    if (slot)
        *slot = names;
    buffer_clear(key);
}

/* Whether a byte is part of a word. A name counts in an id only with no such byte on either
 * side. */
static bool joins_words(char byte)
{
    return byte == '_' || ascii_is_letter(byte) || ascii_is_digit(byte);
}

/* The length of the longest of `names` that starts at byte `at` of an id, or 0. */
static size_t length_of_name(succession *all, const hash_map *names, span id, size_t at)
{
    if (!names->count || all->job->failed || (at && joins_words(id.bytes[at - 1])))
        return 0;
    buffer *key = &all->job->work;
    span rest = {id.bytes + at, id.length - at};
    const void *found = all;
    size_t length = 0;
    while (found && add_next_word(key, &rest)) {
        found = hash_map_get(names, buffer_span(key));
        if (found == names && !(rest.length && joins_words(*rest.bytes)))
            length = id.length - at - rest.length;
    }
    buffer_clear(key);
    return length;
}

static bool is_named(succession *all, side_id side, span id)
{
    id = text_prefix(id, LONGEST_SEARCHED_ID);
    for (size_t i = 0; i < id.length; i++)
        if (length_of_name(all, &all->names[side], id, i))
            return true;
    return false;
}

/* Jest and Mocha put the titles of a test's groups before its own, with no mark between them. This
 * drops those that the diff changes, and all spaces. The result lasts until the next call. */
static span without_groups(succession *all, span name)
{
    span searched = text_prefix(name, LONGEST_SEARCHED_ID);
    buffer_clear(&all->ungrouped);
    for (size_t i = 0; i < name.length;) {
        size_t length = i < searched.length ? length_of_name(all, &all->groups, searched, i) : 0;
        if (!length && (joins_words(name.bytes[i]) || (name.bytes[i] & 0x80)))
            buffer_add_byte(&all->ungrouped, name.bytes[i]);
        i += length ? length : 1;
    }
    if (all->ungrouped.failed)
        study_out_of_memory(all->job);
    return buffer_span(&all->ungrouped);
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
            note_name(all, &all->names[side], span_between(start, at));
        at -= at > start && !close;
    }
}

/* Whether a statement gives tests their names. A group does only where a table may give its tests
 * titles that the diff does not show. */
static bool names_tests(const statement *code)
{
    return has_role(code, IS_TEST) ||
           (has_role(code, IS_GROUP) && (code->file->gains_table || code->file->gains_row));
}

/* Whether a test turns into another, or on the side after the change is what one turned into. A
 * moved test counts, since its id may hold the titles of its new groups. */
static bool is_in_succession(const statement *code, side_id side)
{
    if (has_role(code, IS_TEST) && code->twin && code->changed)
        return true;
    if (side == BEFORE)
        return code->lives_on && !code->is_lost;
    return code->inherits ||
           ((code->file->gains_table || code->file->gains_row) && !code->is_fresh) ||
           (code->file->gains_table && is_unmatched(code));
}

static void note_names_in_file(succession *all, const changed_file *file, side_id side)
{
    for (const statement *code = file->first[side]; code; code = code->next) {
        if (has_role(code, IS_GROUP) && is_unmatched(code))
            note_name(all, &all->groups, name_of_test(code));
        if (names_tests(code) && is_in_succession(code, side))
            note_name(all, &all->names[side], name_of_test(code));
    }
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
    for (size_t i = 0; i < value_length(tests); i++) {
        if (!is_newcomer(value_item(tests, i)))
            continue;
        span id = id_of_test(value_item(tests, i));
        all->heirs += is_named(all, AFTER, id);
        if (all->groups.count)
            count_newcomer(all, BY_OWN_TITLE, without_groups(all, last_name(id)));
    }
}

/* Whether a missing test only stood for a file that could not be loaded on the base, which runners
 * report as one failed test. */
static bool was_load_failure(succession *all, const value *test)
{
    if (!has_result(test, "before", "failed"))
        return false;
    const size_t *inside = count_of(all, BY_MODULE, last_name(id_of_test(test)));
    return (inside && *inside) ||
           (all->unclaimed && study_matches(all->job, all->load_failure, id_of_test(test)));
}

enum { SAME_NAME, REGROUPED, NOW_HAS_CASES, RENAMED, EXCUSE_COUNT };

static bool is_excused(succession *all, const value *test, int excuse)
{
    span name = last_name(id_of_test(test));
    if (excuse == SAME_NAME)
        return was_load_failure(all, test) || claim_newcomer(all, BY_NAME, name);
    if (excuse == REGROUPED)
        return all->groups.count && claim_newcomer(all, BY_OWN_TITLE, without_groups(all, name));
    if (excuse == NOW_HAS_CASES) {
        span stem = stem_of(name);
        bool is_case = last_byte(name) == ']' || stem.length < without_case(name).length;
        return (!is_case || has_result(test, "before", "passed")) &&
               claim_newcomer(all, BY_STEM, stem);
    }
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
    buffer_free(&all.ungrouped);
}
