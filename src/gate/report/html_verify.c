/* The verify commands of a change. Of thousands of tests, a reviewer needs the few that differ. */
#include "gate/report/html_change.h"
#include "gate/report/markup.h"

/* What the change did to a test, in the order in which tests are listed. The last two kinds are
 * only counted. */
typedef enum {
    TEST_WORSE,   /* it no longer passes, or no longer runs */
    TEST_FAILING, /* and it did not pass before */
    TEST_OTHERWISE_CHANGED,
    TEST_STILL_FAILING,
    TEST_STILL_PASSING,
    TEST_STILL_SKIPPED,
    TEST_KINDS
} test_kind;

static test_kind kind_of(const value *test)
{
    span before = spelling_at(test, "before");
    span after = spelling_at(test, "after");
    if (span_equals(before, after) && span_is(after, "failed"))
        return TEST_STILL_FAILING;
    if (span_equals(before, after) && after.length)
        return span_is(after, "passed") ? TEST_STILL_PASSING : TEST_STILL_SKIPPED;
    if (span_is(before, "passed") || (span_is(before, "failed") && !span_is(after, "passed")))
        return TEST_WORSE;
    return span_is(after, "failed") ? TEST_FAILING : TEST_OTHERWISE_CHANGED;
}

static void add_result(buffer *out, span result, const char *if_absent, bool is_bad)
{
    const char *colour = span_is(result, "passed") ? "pass" : "note";
    buffer_printf(out, "<td><span class=\"badge %s\">",
                  is_bad || span_is(result, "failed") ? "fail" : colour);
    markup_add(out, result.length ? result : span_of(if_absent));
    buffer_add_string(out, "</span></td>");
}

static void add_test(buffer *out, const value *test, bool has_base)
{
    buffer_add_string(out, "<tr><td><code>");
    markup_add_code(out, spelling_at(test, "id"));
    buffer_add_string(out, "</code></td>");
    add_result(out, spelling_at(test, "before"), has_base ? "not there" : "not run", false);
    add_result(out, spelling_at(test, "after"), "gone", kind_of(test) == TEST_WORSE);
    buffer_add_string(out, "</tr>\n");
}

static void add_table(buffer *out, const value *command, size_t listed)
{
    const value *tests = value_get(command, SPAN("tests"));
    bool has_base = spelling_at(command, "status_before").length > 0;
    size_t room = LIMIT_SHOWN_TESTS;
    buffer_add_string(out, "<table class=\"tests\"><tr><th>Test</th><th>Before</th><th>After</th>"
                           "</tr>\n");
    for (test_kind kind = TEST_WORSE; kind <= TEST_STILL_FAILING; kind++)
        for (size_t i = 0; room && i < value_length(tests); i++)
            if (kind_of(value_item(tests, i)) == kind) {
                add_test(out, value_item(tests, i), has_base);
                room--;
            }
    buffer_add_string(out, "</table>");
    if (listed > LIMIT_SHOWN_TESTS) {
        buffer_add_string(out, "<p class=\"lead\">Not on this page: ");
        markup_add_count(out, listed - LIMIT_SHOWN_TESTS, "more changed or failing test");
        buffer_add_string(out, ".</p>");
    }
}

static void add_unchanged(buffer *out, size_t count, const char *verb)
{
    if (!count)
        return;
    buffer_add_string(out, "<p class=\"lead\">");
    markup_add_count(out, count, "test");
    buffer_printf(out, " %s both before and after.</p>", verb);
}

static void add_tests(buffer *out, const value *command)
{
    size_t counts[TEST_KINDS] = {0};
    size_t total = list_length_at(command, "tests");
    for (size_t i = 0; i < total; i++)
        counts[kind_of(value_item(value_get(command, SPAN("tests")), i))]++;
    size_t listed = total - counts[TEST_STILL_PASSING] - counts[TEST_STILL_SKIPPED];
    if (listed)
        add_table(out, command, listed);
    add_unchanged(out, counts[TEST_STILL_PASSING], "passed");
    add_unchanged(out, counts[TEST_STILL_SKIPPED],
                  counts[TEST_STILL_SKIPPED] == 1 ? "was skipped" : "were skipped");
    if (!total)
        buffer_add_string(out, "<p class=\"lead\">It reported no tests.</p>");
}

static void add_status(buffer *out, const char *before, span status, const char *after)
{
    if (!status.length)
        return;
    buffer_add_string(out, before);
    markup_add_code(out, status);
    buffer_printf(out, "%s%s", span_is(status, "124") ? " (the time limit)" : "", after);
}

static void add_command(buffer *out, const value *command)
{
    span status = spelling_at(command, "status");
    const char *colour = span_is(status, "0") ? "pass" : "fail";
    buffer_printf(out, "<article class=\"%s\"><header><span class=\"badge %s\">%s</span><h3>",
                  colour, colour, span_is(status, "0") ? "Succeeded" : "Failed");
    markup_add_code(out, spelling_at(command, "name"));
    buffer_add_string(out, "</h3><span class=\"where\">");
    add_status(out, "status ", status, " on the change");
    add_status(out, ", ", spelling_at(command, "status_before"), " on the base");
    buffer_add_string(out, "</span></header>");
    if (value_is(value_get(command, SPAN("hidden")), VALUE_TRUE))
        buffer_add_string(out, "<p class=\"lead\">Its tests were hidden from the agent.</p>");
    if (spelling_at(command, "problem").length) {
        buffer_add_string(out, "<p class=\"lead\"><span class=\"badge fail\">Problem</span> ");
        markup_add_code(out, spelling_at(command, "problem"));
        buffer_add_string(out, "</p>");
    }
    add_tests(out, command);
    buffer_add_string(out, "</article>\n");
}

void html_add_verify(buffer *out, const value *root)
{
    size_t count = list_length_at(root, "verify");
    if (count)
        buffer_add_string(out, "<h2>Verify commands</h2>\n");
    for (size_t i = 0; i < count && i < LIMIT_SHOWN_TESTS; i++)
        add_command(out, value_item(value_get(root, SPAN("verify")), i));
    if (count > LIMIT_SHOWN_TESTS)
        buffer_printf(out, "<p class=\"lead\">Another %zu are not on this page.</p>\n",
                      count - LIMIT_SHOWN_TESTS);
}
