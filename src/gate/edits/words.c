/* The words of code, by which two statements are found to be about the same thing. A literal is a
 * number or a word inside a string, and any other word is a name. */
#include "gate/edits/study.h"

static bool is_in_word(char byte)
{
    return ascii_is_letter(byte) || ascii_is_digit(byte) || byte == '_' || (byte & 0x80);
}

bool next_word(word_reader *in, span *word, bool *is_literal)
{
    const char *at = in->rest.bytes;
    const char *end = at + in->rest.length;
    for (; at < end && !is_in_word(*at); at++) {
        if (*at == '\\' && at + 1 < end && !(at[1] & 0x80))
            at++;
        else if (in->quote ? *at == in->quote : is_one_of(*at, "\"'`"))
            in->quote = (char)(in->quote ? 0 : *at);
    }
    const char *start = at;
    while (at < end && is_in_word(*at))
        at++;
    *word = span_between(start, at);
    *is_literal = word->length && (in->quote || ascii_is_digit(*start));
    in->rest = span_between(at, end);
    return word->length > 0;
}

void word_set_add(word_set *set, span word)
{
    uint32_t bit = hash_map_hash(word) % (COUNT_OF(set->bits) * 64);
    set->bits[bit / 64] |= (uint64_t)1 << bit % 64;
}

size_t word_set_shared(const word_set *a, const word_set *b)
{
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(a->bits); i++)
        for (uint64_t both = a->bits[i] & b->bits[i]; both; both &= both - 1)
            count++;
    return count;
}

/* The title of a test is the first argument of its last call that begins with a string. */
static span title_in(span code)
{
    span title = SPAN("");
    const char *end = code.bytes + code.length;
    for (const char *at = code.bytes + 1; at < end; at++) {
        const char *close = at[-1] == '(' && is_one_of(*at, "\"'`")
                                ? memchr(at + 1, *at, (size_t)(end - at - 1))
                                : NULL;
        if (close && (!title.length || at[-2] == ')'))
            title = span_between(at + 1, close);
        at = close ? close : at;
    }
    return title;
}

span name_of_test(const statement *test)
{
    span name =
        has_role(test, IS_TEST_MARK) || !test->code.length ? SPAN("") : title_in(test->code);
    if (name.length)
        return name;
    word_reader in = {.rest = test->code};
    span word;
    bool is_literal;
    while (next_word(&in, &word, &is_literal) && !span_is(word, "extends")) {
        name = word;
        if (span_starts_with(in.rest, SPAN("(")) || span_starts_with(in.rest, SPAN(":")))
            break;
    }
    return name;
}

static void gather_added_words(study *job, changed_file *file)
{
    study_slot(job, &file->added_words, SPAN(""));
    for (size_t i = 0; i < file->changed[AFTER].count; i++) {
        word_reader in = {.rest = file->changed[AFTER].each[i].as[AFTER].code};
        span word;
        bool is_literal;
        while (in.rest.length && next_word(&in, &word, &is_literal)) {
            const void **slot = study_slot(job, &file->added_words, word);
            if (slot)
                *slot = file;
        }
    }
}

word_tally tally_words(study *job, changed_file *file, span code)
{
    const regex *vocabulary = file->as[BEFORE].language->patterns[IS_VOCABULARY];
    if (!file->added_words.pool)
        gather_added_words(job, file);
    word_tally tally = {0};
    word_reader in = {.rest = code};
    span word;
    bool is_literal;
    while (!job->failed && next_word(&in, &word, &is_literal)) {
        bool is_kept = hash_map_get(&file->added_words, word) != NULL;
        bool is_name = !is_literal && !study_matches(job, vocabulary, word);
        tally.literals += is_literal;
        tally.literals_kept += is_literal && is_kept;
        tally.names += is_name;
        tally.names_kept += is_name && is_kept;
    }
    return tally;
}
