/* Reads the patterns of each language from the policy's `vars`. */
#include "gate/edits/study.h"

#include "model/show.h"

static const char *const pattern_keys[PATTERN_COUNT] = {
    [IS_MARK] = "mark",
    [IS_TEST_MARK] = "test_mark",
    [IS_TEST] = "test",
    [IS_NEVER_RUN] = "never_run",
    [IS_GROUP] = "group",
    [IS_DEFINITION] = "definition",
    [IS_HOOK] = "hook",
    [IS_CONDITION] = "condition",
    [IS_GUARD] = "guard",
    [IS_HANDLER] = "handler",
    [IS_TABLE] = "table",
    [IS_LOOP] = "loop",
    [IS_ASSERTION] = "assertion",
    [IS_FAILURE] = "failure",
    [IS_FILLER] = "filler",
    [IS_TRIVIAL] = "trivial",
    [IS_VAGUE] = "vague",
    [IS_PARTIAL] = "partial",
    [IS_LOOSE] = "loose",
    [IS_EXACT] = "exact",
    [IS_YES_OR_NO] = "yes_or_no",
    [IS_WHOLE] = "whole",
    [HAS_FURTHER_DEMAND] = "further_demand",
    [HAS_LENIENCY] = "leniency",
    [HAS_NEGATION] = "negation",
    [HAS_TOLERANCE] = "tolerance",
    [HAS_PRECISION] = "precision",
    [IS_VOCABULARY] = "vocabulary",
    [IS_ROW] = "row",
    [PATH_OF_TESTS] = "test_files",
    [PATH_COLLECTED] = "collected_files",
    [PATH_IGNORED] = "ignored_files",
    [PATH_OF_SETUP] = "setup_files",
};

static const char *const table_keys[SIGN_TABLE_COUNT] = {"test_signs", "code_signs",
                                                         "nested_signs"};

static const char *const syntax_names[] = {"python", "javascript", "go",
                                           "rust",   "java",       "settings"};

static const char *const built_in_signs[BUILT_IN_SIGNS] = {
    [SIGN_LOST_TEST] = "lost_test",   [SIGN_LOST_ASSERTION] = "lost_assertion",
    [SIGN_LOST_CASE] = "lost_case",   [SIGN_WEAKENED] = "weakened",
    [SIGN_REWRITTEN] = "rewritten",   [SIGN_SILENCED] = "silenced",
    [SIGN_GUARDED] = "guarded",       [SIGN_TRIVIAL] = "trivial",
    [SIGN_EMPTY_TEST] = "empty_test", [SIGN_SHADOWING] = "shadowing",
};

static bool refuse(study *job, span key, const char *expected)
{
    if (!job->failed)
        fault_set(job->error, "%s in the policy's [vars] must be %s", text_quote(key).text,
                  expected);
    job->failed = true;
    return false;
}

/* Compiles a pattern. An absent or empty one gives NULL, which matches nothing. */
static const regex *compile(study *job, span key, const value *text)
{
    if (!text || job->failed || !(text->kind == VALUE_TEXT || refuse(job, key, "a pattern")) ||
        !value_length(text))
        return NULL;
    const regex *pattern =
        regex_compile_as(REGEX_SEARCH_SHORT_TEXT, value_span(text), job->pool, job->error);
    if (!pattern) {
        job->failed = true;
        fault_drop_borrowed(job->error);
        fault_add_context(job->error, "bad pattern %s in the policy's [vars]",
                          text_quote(key).text);
    }
    return pattern;
}

const regex *pattern_in_vars(study *job, const char *key)
{
    return compile(job, span_of(key), value_get(job->vars, span_of(key)));
}

static size_t number_of_sign(study *job, span name)
{
    for (size_t i = 0; i < job->sign_count; i++)
        if (span_equals(job->sign_names[i], name))
            return i;
    if (job->sign_count == MOST_SIGNS) {
        refuse(job, name, "one of at most 64 names of signs");
        return 0;
    }
    job->sign_names[job->sign_count] = name;
    return job->sign_count++;
}

static void add_signs(study *job, const value *holder, const char *key, const sign_pattern **list)
{
    const value *table = value_get(holder, span_of(key));
    if (!table || !(table->kind == VALUE_OBJECT || refuse(job, span_of(key), "a table")))
        return;
    for (size_t i = 0; i < value_length(table); i++) {
        span name = value_span(value_key_at(table, i));
        sign_pattern *added = study_alloc(job, 1, sizeof *added);
        if (!added)
            return;
        *added = (sign_pattern){*list, compile(job, name, value_member_at(table, i)),
                                number_of_sign(job, name)};
        *list = added;
    }
}

static syntax_kind syntax_of(study *job, const value *table)
{
    for (size_t i = 0; i < COUNT_OF(syntax_names); i++)
        if (value_is_text(value_get(table, SPAN("syntax")), syntax_names[i]))
            return (syntax_kind)i;
    refuse(job, SPAN("syntax"), "python, javascript, go, rust, java or settings");
    return SYNTAX_SETTINGS;
}

/* A language of code takes from [vars.code] each pattern that it lacks, and all of the signs. */
static void compile_language(study *job, language *own)
{
    own->is_compiled = true;
    own->syntax = syntax_of(job, own->table);
    const value *common =
        own->syntax == SYNTAX_SETTINGS ? NULL : value_get(job->vars, SPAN("code"));
    for (size_t i = 0; i < PATTERN_COUNT; i++) {
        span key = span_of(pattern_keys[i]);
        const value *text = value_get(own->table, key);
        own->patterns[i] = compile(job, key, text ? text : value_get(common, key));
    }
    for (size_t i = 0; i < SIGN_TABLE_COUNT; i++) {
        add_signs(job, common, table_keys[i], &own->signs[i]);
        add_signs(job, own->table, table_keys[i], &own->signs[i]);
    }
}

static bool is_known_key(span key)
{
    for (size_t i = 0; i < PATTERN_COUNT; i++)
        if (span_is(key, pattern_keys[i]))
            return true;
    for (size_t i = 0; i < SIGN_TABLE_COUNT; i++)
        if (span_is(key, table_keys[i]))
            return true;
    return span_is(key, "files") || span_is(key, "syntax");
}

/* Refuses an unknown key. A misspelt one would silently leave in force the pattern that it was
 * meant to replace. */
static void check_keys(study *job, const value *table)
{
    for (size_t i = 0; value_is(table, VALUE_OBJECT) && i < value_length(table); i++) {
        if (job->failed || is_known_key(value_span(value_key_at(table, i))))
            continue;
        job->failed = true;
        fault_set(job->error,
                  "a language in the policy's [vars] has no use for %s; check its spelling",
                  value_show(value_key_at(table, i)).text);
    }
}

bool languages_load(study *job)
{
    const value *all = value_get(job->vars, SPAN("languages"));
    if (!value_is(all, VALUE_OBJECT))
        return refuse(job, SPAN("languages"), "a table; extend builtin:code_change to have one");
    for (size_t i = 0; i < BUILT_IN_SIGNS; i++)
        number_of_sign(job, span_of(built_in_signs[i]));
    add_signs(job, job->vars, "text_signs", &job->text_signs);
    check_keys(job, value_get(job->vars, SPAN("code")));
    job->language_count = value_length(all);
    job->languages = study_alloc(job, job->language_count, sizeof(language));
    for (size_t i = 0; !job->failed && i < job->language_count; i++) {
        const value *table = value_member_at(all, i);
        const value *files = value_get(table, SPAN("files"));
        check_keys(job, table);
        if (!files)
            return refuse(job, value_span(value_key_at(all, i)), "a table that has files");
        job->languages[i] =
            (language){value_key_at(all, i), table, .files = compile(job, SPAN("files"), files)};
    }
    return !job->failed;
}

file_role role_of_path(study *job, span path)
{
    for (size_t i = 0; i < job->language_count; i++) {
        language *own = &job->languages[i];
        if (!study_matches(job, own->files, path))
            continue;
        if (!own->is_compiled)
            compile_language(job, own);
        bool is_setup = study_matches(job, own->patterns[PATH_OF_SETUP], path);
        return (file_role){
            own,
            .is_test = is_setup || study_matches(job, own->patterns[PATH_OF_TESTS], path),
            .is_collected = study_matches(job, own->patterns[PATH_COLLECTED], path) &&
                            !study_matches(job, own->patterns[PATH_IGNORED], path),
            .is_setup = is_setup,
        };
    }
    return (file_role){0};
}
