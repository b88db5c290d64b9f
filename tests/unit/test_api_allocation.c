/* Fails each allocation of the C API in turn. The result must be the right one or an error, with no
 * leak. */
#include "harness.h"

#include "base/macros.h"
#include "vetbox.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *policy, *document;
    vetbox_verdict verdict;
} job;

static const job jobs[] = {
    {"builtin:schedule", "examples/schedule_good.json", VETBOX_VERDICT_PASS},
    {"builtin:schedule", "examples/schedule_bad.json", VETBOX_VERDICT_FAIL},
    {"builtin:budget", "examples/budget_bad.json", VETBOX_VERDICT_FAIL},
    {"builtin:safety_audit", "examples/safety_bad.json", VETBOX_VERDICT_FAIL},
    {"builtin:task_plan", "examples/task_plan_bad.json", VETBOX_VERDICT_FAIL},
    {"builtin:schedule", "examples/schedule_bad.xer", VETBOX_VERDICT_FAIL},
    {"builtin:budget", "examples/budget_bad.csv", VETBOX_VERDICT_FAIL},
    {"builtin:budget", "tests/traces/inputs/budget.xlsx", VETBOX_VERDICT_FAIL},
    {"builtin:schedule", "tests/traces/inputs/plan.xml", VETBOX_VERDICT_FAIL},
    {"builtin:schedule", "tests/traces/inputs/reply.md", VETBOX_VERDICT_FAIL},
    {"builtin:schedule", "tests/traces/inputs/plans.jsonl", VETBOX_VERDICT_ERROR},
    {"tests/traces/inputs/checks.toml", "tests/traces/inputs/checks.json", VETBOX_VERDICT_ERROR},
    {"tests/traces/inputs/language.toml", "tests/traces/inputs/language.json",
     VETBOX_VERDICT_ERROR},
};

static vetbox_verdict validate_and_trace(const job *work)
{
    vetbox_policy *policy = vetbox_policy_load(work->policy, NULL, NULL);
    vetbox_report *report = vetbox_file_validate(policy, work->document, NULL, NULL);
    vetbox_verdict verdict = vetbox_report_get_verdict(report);
    if (!vetbox_report_write_trace(report, scratch_path(), NULL, NULL))
        verdict = VETBOX_VERDICT_ERROR;
    vetbox_report_free(report);
    vetbox_policy_free(policy);
    return verdict;
}

static vetbox_verdict replay(const job *work)
{
    const vetbox_pin pins[] = {
        {VETBOX_PIN_POLICY, work->policy}, {VETBOX_PIN_DOCUMENT, work->document}, {0}};
    vetbox_error error;
    vetbox_replay *replayed = vetbox_trace_replay(scratch_path(), pins, NULL, &error);
    /* Running short of memory says nothing against the trace. */
    if (replayed)
        assert_int_equal(vetbox_replay_get_status(replayed), VETBOX_REPLAY_REPRODUCED);
    else
        assert_non_null(strstr(error.message, "out of memory"));
    vetbox_verdict verdict = vetbox_replay_get_verdict(replayed);
    vetbox_replay_free(replayed);
    return verdict;
}

static void fail_each_allocation(vetbox_verdict (*step)(const job *), const job *work)
{
    for (long count = 0;; count++) {
        fail_allocation_after(count);
        vetbox_verdict verdict = step(work);
        assert_int_equal(live_blocks(), 0);
        if (!allocation_has_failed()) {
            assert_true(count > 5);
            assert_int_equal(verdict, work->verdict);
            break;
        }
        assert_true(verdict == VETBOX_VERDICT_ERROR || verdict == work->verdict);
    }
    fail_allocation_after(-1);
}

static void validating_tracing_and_replaying(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        fail_each_allocation(validate_and_trace, &jobs[i]);
        fail_each_allocation(replay, &jobs[i]);
    }
}

/* With no policy it loads every pack for sheets, so only a sample of those allocations fails. */
static void a_glance_is_whole_or_an_error(void **state)
{
    (void)state;
    vetbox_policy *budget = vetbox_policy_load("builtin:budget", NULL, NULL);
    const struct {
        const char *path;
        const vetbox_policy *policy;
        long step;
    } cases[] = {
        {"examples/tender.xlsx", NULL, 7},
        {"examples/cost_report.csv", budget, 1},
        {"examples/schedule_good.xer", NULL, 1},
        {"examples/budget_good.json", NULL, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        vetbox_input file = {.name = cases[i].path};
        vetbox_bytes whole, json;
        assert_true(vetbox_input_glance(cases[i].policy, &file, NULL, &whole, NULL));
        bool has_failed = true;
        for (long count = 0; has_failed; count += cases[i].step) {
            fail_allocation_after(count);
            if (vetbox_input_glance(cases[i].policy, &file, NULL, &json, NULL))
                assert_string_equal(json.bytes, whole.bytes);
            vetbox_bytes_free(&json);
            has_failed = allocation_has_failed();
        }
        fail_allocation_after(-1);
        vetbox_bytes_free(&whole);
    }
    vetbox_policy_free(budget);
    assert_int_equal(live_blocks(), 0);
}

typedef enum {
    BRIEF,
    DESCRIBE,
    SPELL,
    PROBE,
    SCHEDULE,
    COMPARE,
    FILL,
    RENDER,
    TEXT_KINDS
} text_kind;

/* Calls one of the functions that return a text. `policy` is builtin:schedule. */
static bool make_text(text_kind kind, const vetbox_policy *policy, vetbox_bytes *text)
{
    const vetbox_input good = {.name = "examples/schedule_good.xer"};
    const vetbox_input update = {.name = "examples/schedule_update.xer"};
    const char tables[] = "{\"policy\": {\"name\": \"n\"}, \"rule\": [{\"id\": \"R\"}]}";
    vetbox_probe probed = {0};
    vetbox_review reviewed = {0};
    vetbox_report *report = NULL;
    bool ok = false;
    if (kind == BRIEF)
        return vetbox_policy_brief(policy, NULL, text, NULL);
    if (kind == DESCRIBE)
        return vetbox_policy_describe(policy, text, NULL);
    if (kind == SPELL)
        return vetbox_policy_spell(tables, strlen(tables), text, NULL);
    if (kind == COMPARE)
        return vetbox_input_render_comparison(NULL, &good, &update, NULL, "html", text, NULL);
    if (kind == FILL)
        return vetbox_input_fill(NULL, &(vetbox_input){.name = "examples/schedule_draft_bad.json"},
                                 NULL, text, NULL);
    if (kind == PROBE) {
        const char tiny[] = "{\"project\": \"p\", \"tasks\": [{\"id\": \"a\", \"name\": \"A\", "
                            "\"start\": \"2027-01-04\", \"end\": \"2027-01-05\"}]}";
        ok = vetbox_input_probe(policy, &(vetbox_input){"d.json", tiny, strlen(tiny)}, NULL, NULL,
                                &probed, NULL);
        *text = probed.json;
    } else if (kind == SCHEDULE) {
        ok = vetbox_input_schedule(&update, NULL, &reviewed, NULL);
        *text = reviewed.json;
    } else {
        report = vetbox_input_validate(policy, &update, &good, NULL, NULL);
        ok = vetbox_report_get_verdict(report) != VETBOX_VERDICT_ERROR &&
             vetbox_report_render(report, "html", text, NULL);
    }
    vetbox_bytes_free(&probed.text);
    vetbox_bytes_free(&reviewed.text);
    vetbox_report_free(report);
    return ok;
}

static void a_text_is_whole_or_an_error(void **state)
{
    (void)state;
    vetbox_policy *policy = vetbox_policy_load("builtin:schedule", NULL, NULL);
    for (text_kind kind = BRIEF; kind < TEXT_KINDS; kind++) {
        vetbox_bytes whole;
        assert_true(make_text(kind, policy, &whole));
        long step = kind == PROBE && !getenv("VETBOX_STRESS") ? 7 : 1;
        bool has_failed = true;
        for (long count = 0; has_failed; count += step) {
            vetbox_bytes text = {0};
            fail_allocation_after(count);
            if (make_text(kind, policy, &text))
                assert_string_equal(text.bytes, whole.bytes);
            vetbox_bytes_free(&text);
            has_failed = allocation_has_failed();
        }
        fail_allocation_after(-1);
        vetbox_bytes_free(&whole);
    }
    vetbox_policy_free(policy);
}

static void a_refusal_never_becomes_a_permission(void **state)
{
    (void)state;
    bool has_failed = true;
    for (long count = 0; has_failed; count++) {
        fail_allocation_after(count);
        vetbox_sandbox *sandbox = vetbox_sandbox_load("examples/two_agents.toml", NULL);
        assert_false(vetbox_sandbox_check_path(sandbox, "backend", "examples/.env",
                                               VETBOX_ACCESS_READ, NULL));
        assert_false(vetbox_sandbox_check_command(sandbox, "backend",
                                                  "ls && sh -c 'cat $(echo x) {a,../.env}'", NULL));
        vetbox_sandbox_free(sandbox);
        assert_int_equal(live_blocks(), 0);
        has_failed = allocation_has_failed();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(validating_tracing_and_replaying), TEST(a_glance_is_whole_or_an_error),
        TEST(a_text_is_whole_or_an_error), TEST(a_refusal_never_becomes_a_permission)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
