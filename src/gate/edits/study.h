/* What the files of this folder share while they study one diff.
 *
 * Each file of the diff has two sides, BEFORE and AFTER the change, and each side is a list of
 * statements. The language's patterns give a statement its roles, such as test or assertion. A
 * statement that stands on both sides is paired with its twin. What remains is what the change
 * really takes away or adds, and its lines get signs, which rules then judge. */
#pragma once

#include "base/buffer.h"
#include "base/hash_map.h"
#include "base/regex.h"
#include "model/value.h"

/* A sign is a name that a changed line carries, such as "lost_test". The signs listed here are
 * found by comparing the two sides. The policy's patterns add others, such as "skip", up to the
 * number of bits in a sign_set. */
typedef enum {
    SIGN_LOST_TEST,
    SIGN_LOST_ASSERTION,
    SIGN_LOST_CASE,
    SIGN_WEAKENED,
    SIGN_REWRITTEN,
    SIGN_SILENCED,
    SIGN_GUARDED,
    SIGN_TRIVIAL,
    SIGN_EMPTY_TEST,
    SIGN_SHADOWING,
    BUILT_IN_SIGNS,
    MOST_SIGNS = 64,
} sign_id;

typedef uint64_t sign_set;

/* One of a list of the policy's patterns, with the sign that a match gives. */
typedef struct sign_pattern {
    const struct sign_pattern *next;
    const regex *pattern;
    size_t sign;
} sign_pattern;

/* The patterns of a language, which docs/reference/code-change-policy.md describes. Those before
 * ROLE_COUNT give a statement its roles, and IS_TRIVIAL is a role of assertions only. */
typedef enum {
    IS_MARK, /* a decorator, annotation or attribute */
    IS_TEST_MARK,
    IS_TEST,
    IS_NEVER_RUN,
    IS_GROUP,
    IS_DEFINITION,
    IS_HOOK,
    IS_CONDITION,
    IS_GUARD,
    IS_HANDLER,
    IS_TABLE,
    IS_LOOP,
    IS_ASSERTION,
    IS_FAILURE,
    IS_FILLER,
    ROLE_COUNT,
    IS_TRIVIAL = ROLE_COUNT,
    IS_VAGUE,
    IS_PARTIAL,
    IS_LOOSE,
    IS_EXACT,
    IS_YES_OR_NO,
    IS_WHOLE,
    HAS_FURTHER_DEMAND,
    HAS_LENIENCY,
    HAS_NEGATION,
    HAS_TOLERANCE,
    HAS_PRECISION,
    IS_VOCABULARY,
    IS_ROW,
    PATH_OF_TESTS,
    PATH_COLLECTED,
    PATH_IGNORED,
    PATH_OF_SETUP,
    PATTERN_COUNT,
} pattern_id;

typedef enum { TEST_SIGNS, CODE_SIGNS, NESTED_SIGNS, SIGN_TABLE_COUNT } sign_table;

typedef enum {
    SYNTAX_PYTHON,
    SYNTAX_JAVASCRIPT,
    SYNTAX_GO,
    SYNTAX_RUST,
    SYNTAX_JAVA,
    SYNTAX_SETTINGS,
} syntax_kind;

typedef struct {
    const value *name, *table;
    const regex *files;
    bool is_compiled; /* the members below are filled when a file first needs them */
    syntax_kind syntax;
    const regex *patterns[PATTERN_COUNT]; /* NULL matches nothing */
    const sign_pattern *signs[SIGN_TABLE_COUNT];
} language;

typedef enum { BEFORE, AFTER, SIDE_COUNT } side_id;

typedef struct statement statement;

/* A line as one side reads it. A line of context can be code before the change, and a comment
 * after it. */
typedef struct {
    span code;             /* without comments */
    span bare;             /* without the contents of strings too */
    bool starts_in_string; /* a string that opened on an earlier line is still open */
    statement *in;         /* the statement that it is part of; NULL if it has no code */
} line_reading;

/* A line of a hunk: removed, added or context. */
typedef struct {
    const value *node;
    span text;
    size_t hunk, number[SIDE_COUNT];
    bool is_changed;
    line_reading as[SIDE_COUNT];

    sign_set signs;
    span about, becomes; /* the code that a sign speaks of, and what takes its place */
} diff_line;

typedef struct {
    diff_line *each;
    size_t count;
} line_list;

/* What the path of a file says of it: whether it holds test code, whether the runner collects tests
 * from it, and whether the runner loads it before those. */
typedef struct {
    language *language; /* may be NULL */
    bool is_test, is_collected, is_setup;
} file_role;

/* One file of the diff. */
typedef struct {
    const value *node;
    size_t index;
    bool is_added, is_beside_new_manifest;
    file_role as[SIDE_COUNT];
    line_list changed[SIDE_COUNT], context;
    statement *first[SIDE_COUNT];

    bool inherits_tests;                       /* an old test or assertion lives on in it */
    bool gains_table, gains_row, gains_helper; /* new code that may take assertions over */
    hash_map added_words;                      /* the words of its added lines; made on first use */
} changed_file;

/* The words of some code as a set of their hashes. Two words may share a bit, which can only make
 * two statements seem more alike. */
typedef struct {
    uint64_t bits[8];
} word_set;

/* What an assertion speaks of, and how much it demands. */
typedef struct {
    word_set names, literals;
    int strength;
    bool is_on_whole; /* it compares a whole list or record */
} claim;

/* A statement is one or more whole lines. The head of a block is a statement, and the statements of
 * its body are its children. */
struct statement {
    statement *next; /* on the same side of the same file */
    statement *parent, *last_child;
    statement *elder;  /* the child of its parent that comes before it */
    statement *owner;  /* the nearest test, group or function around it */
    statement *test;   /* the nearest test around it */
    statement *marked; /* for a mark, what it stands on */
    changed_file *file;
    size_t hunk;
    diff_line **lines; /* none for the heading of a hunk */
    size_t line_count;
    diff_line *changed; /* the first changed line of it, or of what gives it its role */
    int indent;
    bool opens_block;
    span code, bare;         /* as in line_reading, with the lines joined */
    span normal;             /* the code without its layout */
    uint32_t hash, position; /* of `normal`, and of the heads between it and its owner */
    uint32_t roles;          /* a bit for each pattern_id */
    bool is_test_code, is_conditional;
    bool has_substance; /* it has a child that is neither filler nor trivial */
    bool shows_marks;   /* the hunk begins above any mark that it has */
    size_t guards;      /* how many heads inside its test can keep it from counting */

    sign_set nested_signs; /* its own, and those of the changed heads above it */
    statement *twin;       /* the same statement on the other side */
    statement *revised;    /* one on the other side that is not the same, but stands for it */
    statement *waiting;    /* the next with the same key that has no twin yet */
    const claim *claim;    /* of an assertion; made on first use */
    bool inherits;         /* after: it holds what was there before */
    bool is_fresh;         /* after: it is part of a new test or function */
    bool is_helper;        /* after: a new function that asserts something */
    bool lives_on;         /* before: it has become another, or a table or helper has it */
    bool is_lost;          /* before: nothing after the change stands for it */
    bool is_in_new_loop;
    bool is_in_test; /* as far as the hunk shows */
};

/* The state of the study of one diff. */
typedef struct {
    arena *pool; /* for the work, and not for the result */
    fault *error;
    bool failed; /* stays set, so that the steps need not check each call */
    regex_matcher matcher;
    buffer work;

    const value *vars;
    language *languages;
    size_t language_count;
    const sign_pattern *text_signs;
    span sign_names[MOST_SIGNS];
    size_t sign_count;

    changed_file *files;
    size_t file_count;
    hash_map helpers; /* the names of the new functions that assert something */
} study;

static inline bool is_one_of(char byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

static inline char last_byte(span text)
{
    return text.length ? text.bytes[text.length - 1] : '\0';
}

static inline bool has_role(const statement *code, pattern_id role)
{
    return code && (code->roles >> role & 1U);
}

static inline bool is_test_or_group(const statement *code)
{
    return has_role(code, IS_TEST) || has_role(code, IS_GROUP);
}

static inline bool is_definition(const statement *code)
{
    return is_test_or_group(code) || has_role(code, IS_DEFINITION) || has_role(code, IS_HOOK);
}

/* True for a statement that the change adds or takes away, and does not merely move or lay out. */
static inline bool is_unmatched(const statement *code)
{
    return code && code->changed && !code->twin;
}

/* study.c: memory, failure and matching. Every failure sets the error and `failed`. */

/* These two fail the study, and return false. */
bool study_out_of_memory(study *job);
bool study_refuse_document(study *job, const char *why);

/* Returns zeroed memory, or NULL once the study has failed. */
void *study_alloc(study *job, size_t count, size_t size);

/* Returns a lasting copy of what has been built in `work`, and clears that. */
span study_keep_work(study *job);

/* As hash_map_slot(), but it sets up a zeroed map on first use. */
const void **study_slot(study *job, hash_map *map, span key);

/* Whether the pattern occurs in `text`. A NULL pattern occurs nowhere. */
bool study_matches(study *job, const regex *pattern, span text);

/* Returns the signs of those patterns that occur in `text`. */
sign_set study_signs(study *job, const sign_pattern *patterns, span text);

/* Gives a line, which may be NULL, a sign that speaks of the statement `about`. */
void give_sign(diff_line *line, sign_id sign, const statement *about);

/* languages.c: the policy's patterns. */

bool languages_load(study *job);
file_role role_of_path(study *job, span path);

/* Compiles the pattern under a key of [vars]. Returns NULL if there is none, or on failure. */
const regex *pattern_in_vars(study *job, const char *key);

/* lexing.c: code, comments and strings. */

/* Returns the delimiter of the string that a hunk seems to begin in, or nothing. */
span guess_open_string(syntax_kind syntax, diff_line **lines, size_t count);

/* Fills in how one side reads the lines of a hunk. `opening` is from guess_open_string(). */
void lex_lines(study *job, syntax_kind syntax, span opening, side_id side, diff_line **lines,
               size_t count);

/* The steps, in order. Each of the files named here opens by saying what its step does. */

void read_statements(study *job, changed_file *file);          /* statements.c */
void give_roles(study *job, changed_file *file, side_id side); /* roles.c */
void find_new_packages(study *job);                            /* packages.c */
void find_twins(study *job);                                   /* twins.c */
void note_helpers(study *job, changed_file *file);             /* assertions.c */
void follow_assertions(study *job, changed_file *file);        /* assertions.c */
void find_losses(study *job, changed_file *file);              /* losses.c */
void find_signs(study *job, changed_file *file);               /* signs.c */
value build_view(study *job, const value *root, arena *pool);  /* view.c */

/* Whether a return at this place could keep assertions from running. */
bool may_cut_short(const statement *code);

/* words.c: the words by which statements are found to be alike. */
typedef struct {
    span rest;
    char quote; /* of the string that it is in, or 0 */
} word_reader;

/* Takes the next word of some code. Returns false after the last. */
bool next_word(word_reader *in, span *word, bool *is_literal);
void word_set_add(word_set *set, span word);

/* Returns how many words two sets have in common. */
size_t word_set_shared(const word_set *a, const word_set *b);

/* Returns a test's title if it has one, and otherwise the last word before its parameters or
 * body. */
span name_of_test(const statement *test);

/* How many words of `code` there are, and how many of them stand in the code that a file gains. */
typedef struct {
    size_t names, names_kept, literals, literals_kept;
} word_tally;

word_tally tally_words(study *job, changed_file *file, span code);

/* results.c and gone_tests.c: the tests that the verify commands ran. */
typedef enum {
    TESTS_FAILING,
    TESTS_TOLERATED,
    TESTS_SKIPPED,
    TESTS_GONE,
    RESULT_LIST_COUNT,
} result_list;

typedef struct {
    value *each;
    size_t count;
} test_list;

static inline span id_of_test(const value *test)
{
    return value_span(value_get(test, SPAN("id")));
}

/* Whether a test had this result in the run that `key` names, "before" or "after". A NULL `result`
 * asks whether that run had no such test. */
bool has_result(const value *test, const char *key, const char *result);

/* Fills `lists`, which start zeroed, with those of a command's tests that a rule may object to. */
void sort_results(study *job, const value *command, test_list lists[RESULT_LIST_COUNT]);

/* Takes out of `missing` those that have become another of the command's `tests`. */
void excuse_gone_tests(study *job, const value *tests, test_list *missing);
