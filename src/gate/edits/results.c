/* Sorts out the tests of a verify command whose results a rule may object to. */
#include "gate/edits/study.h"

bool has_result(const value *test, const char *key, const char *result)
{
    const value *found = value_get(test, span_of(key));
    return result ? value_is_text(found, result) : value_is_absent_or_null(found);
}

/* Returns the list that a test belongs in, or RESULT_LIST_COUNT for none. A failure is tolerated if
 * the command ended with 0 on the base in spite of it. */
static result_list list_for(const value *test, bool succeeded_before)
{
    bool failed_before = has_result(test, "before", "failed");
    if (has_result(test, "after", "failed"))
        return failed_before && succeeded_before ? TESTS_TOLERATED : TESTS_FAILING;
    if (has_result(test, "after", "passed") ||
        !(failed_before || has_result(test, "before", "passed")))
        return RESULT_LIST_COUNT;
    return has_result(test, "after", "skipped") ? TESTS_SKIPPED : TESTS_GONE;
}

static bool is_result(const value *result)
{
    return value_is(result, VALUE_NULL) || value_is_text(result, "passed") ||
           value_is_text(result, "failed") || value_is_text(result, "skipped");
}

static bool are_readable(const value *tests)
{
    bool is_sound = value_is(tests, VALUE_LIST);
    for (size_t i = 0; is_sound && i < value_length(tests); i++) {
        const value *test = value_item(tests, i);
        is_sound = value_is(value_get(test, SPAN("id")), VALUE_TEXT) &&
                   is_result(value_get(test, SPAN("before"))) &&
                   is_result(value_get(test, SPAN("after")));
    }
    return is_sound;
}

void sort_results(study *job, const value *command, test_list lists[RESULT_LIST_COUNT])
{
    const value *tests = value_get(command, SPAN("tests"));
    if (!are_readable(tests)) {
        study_refuse_document(job, "the tests of a verify command cannot be read");
        return;
    }
    const value *status = value_get(command, SPAN("status_before"));
    bool succeeded_before = value_is(status, VALUE_NUMBER) && span_is(value_span(status), "0");
    const regex *unjudged = pattern_in_vars(job, "unjudged_tests");
    for (size_t i = 0; i < RESULT_LIST_COUNT; i++)
        lists[i] = (test_list){study_alloc(job, value_length(tests), sizeof(value)), 0};
    for (size_t i = 0; !job->failed && i < value_length(tests); i++) {
        const value *test = value_item(tests, i);
        result_list list = list_for(test, succeeded_before);
        if (list != RESULT_LIST_COUNT && !study_matches(job, unjudged, id_of_test(test)))
            lists[list].each[lists[list].count++] = *test;
    }
    excuse_gone_tests(job, tests, &lists[TESTS_GONE]);
}
