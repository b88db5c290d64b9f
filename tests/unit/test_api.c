/* The everyday use of vetbox.h, with files on disk: judging, tracing, replaying and the zones. */
#include "harness.h"

#include "vetbox.h"

#include <pthread.h>
#include <string.h>

#define GOOD "examples/schedule_good.json"
#define BAD "examples/schedule_bad.json"

static vetbox_policy *load(const char *name)
{
    vetbox_policy *policy = vetbox_policy_load(name, NULL, NULL);
    assert_non_null(policy);
    return policy;
}

static const vetbox_finding *first_fault(const vetbox_report *report)
{
    const vetbox_finding *finding = vetbox_report_get_finding(report, 0);
    for (size_t i = 1; finding && finding->outcome == VETBOX_OUTCOME_OK; i++)
        finding = vetbox_report_get_finding(report, i);
    return finding;
}

static void reports_findings_with_positions(void **state)
{
    (void)state;
    vetbox_policy *policy = load("builtin:budget");
    vetbox_report *report = vetbox_file_validate(policy, "examples/budget_bad.json", NULL, NULL);
    assert_int_equal(vetbox_report_get_verdict(report), VETBOX_VERDICT_FAIL);
    const vetbox_finding *finding = first_fault(report);
    assert_int_equal(finding->outcome, VETBOX_OUTCOME_NOT_OK);
    assert_int_equal(finding->severity, VETBOX_SEVERITY_FAIL);
    assert_string_equal(finding->rule_id, "BUD-002");
    assert_string_equal(finding->path, "$.items[4]");
    assert_string_equal(finding->message, "'26-050': missing description; add it");
    assert_int_equal(finding->line, 11);
    assert_int_equal(finding->column, 5);
    assert_non_null(vetbox_report_get_finding(report, 12));
    assert_null(vetbox_report_get_finding(report, 13));
    vetbox_report_free(report);
    vetbox_policy_free(policy);
}

static void text_is_read_only_to_its_length(void **state)
{
    (void)state;
    const char text[] = "{\"site\": \"Yard\", \"findings\": []}";
    vetbox_policy *policy = load("builtin:safety_audit");
    vetbox_report *whole = vetbox_text_validate(policy, "a.json", text, strlen(text), NULL, NULL);
    vetbox_report *cut = vetbox_text_validate(policy, "a.json", text, strlen(text) - 1, NULL, NULL);
    assert_int_equal(vetbox_report_get_verdict(whole), VETBOX_VERDICT_PASS);
    assert_int_equal(vetbox_report_get_verdict(cut), VETBOX_VERDICT_ERROR);
    assert_non_null(strstr(first_fault(cut)->message, "truncated"));
    vetbox_report_free(whole);
    vetbox_report_free(cut);
    vetbox_policy_free(policy);
}

static void a_bad_policy_says_where_and_why(void **state)
{
    (void)state;
    const char text[] = "[policy]\nnmae = 'x'\n";
    vetbox_error error;
    assert_null(vetbox_policy_parse("p.toml", text, strlen(text), NULL, &error));
    assert_string_equal(error.message,
                        "p.toml:2:1: [policy] has no key 'nmae' (did you mean 'name'?)");
}

static void a_missing_handle_is_never_a_pass(void **state)
{
    (void)state;
    assert_null(vetbox_file_validate(NULL, GOOD, NULL, NULL));
    assert_int_equal(vetbox_report_get_verdict(NULL), VETBOX_VERDICT_ERROR);
    assert_false(vetbox_report_write_trace(NULL, scratch_path(), NULL, NULL));
    assert_int_equal(vetbox_replay_get_status(NULL), VETBOX_REPLAY_DIVERGED);
    assert_int_equal(vetbox_replay_get_verdict(NULL), VETBOX_VERDICT_ERROR);
}

static vetbox_hash write_trace_of(const char *document)
{
    vetbox_policy *policy = load("builtin:schedule");
    vetbox_report *report = vetbox_file_validate(policy, document, NULL, NULL);
    vetbox_hash hash;
    assert_true(vetbox_report_write_trace(report, scratch_path(), &hash, NULL));
    vetbox_report_free(report);
    vetbox_policy_free(policy);
    return hash;
}

static void a_trace_replays_under_its_pins(void **state)
{
    (void)state;
    vetbox_hash hash = write_trace_of(GOOD);
    const vetbox_pin pins[] = {
        {VETBOX_PIN_POLICY, "policies/schedule.toml"},
        {VETBOX_PIN_DOCUMENT, GOOD},
        {VETBOX_PIN_HASH, hash.hex},
        {VETBOX_PIN_PASS, NULL},
        {0},
    };
    vetbox_replay *replay = vetbox_trace_replay(scratch_path(), pins, NULL, NULL);
    assert_int_equal(vetbox_replay_get_status(replay), VETBOX_REPLAY_REPRODUCED);
    assert_int_equal(vetbox_replay_get_verdict(replay), VETBOX_VERDICT_PASS);
    assert_null(vetbox_replay_get_problem(replay, 0));
    vetbox_replay_free(replay);
}

static void a_broken_pin_withholds_the_verdict(void **state)
{
    (void)state;
    write_trace_of(GOOD);
    const vetbox_pin other[] = {{VETBOX_PIN_DOCUMENT, BAD}, {0}};
    vetbox_replay *replay = vetbox_trace_replay(scratch_path(), other, NULL, NULL);
    assert_int_equal(vetbox_replay_get_status(replay), VETBOX_REPLAY_DIVERGED);
    assert_int_equal(vetbox_replay_get_verdict(replay), VETBOX_VERDICT_ERROR);
    assert_string_equal(vetbox_replay_get_problem(replay, 0),
                        "the document in the trace is not '" BAD "'");
    vetbox_replay_free(replay);

    const vetbox_pin twice[] = {{VETBOX_PIN_DOCUMENT, BAD}, {VETBOX_PIN_DOCUMENT, GOOD}, {0}};
    const vetbox_pin blank[] = {{VETBOX_PIN_HASH, NULL}, {0}};
    assert_null(vetbox_trace_replay(scratch_path(), twice, NULL, NULL));
    assert_null(vetbox_trace_replay(scratch_path(), blank, NULL, NULL));
}

static void a_trace_does_not_replace_its_document(void **state)
{
    (void)state;
    vetbox_policy *policy = load("builtin:schedule");
    vetbox_report *report = vetbox_text_validate(policy, scratch_path(), "{}", 2, NULL, NULL);
    vetbox_error error;
    assert_false(vetbox_report_write_trace(report, scratch_path(), NULL, &error));
    assert_non_null(strstr(error.message, "would replace the input"));
    vetbox_report_free(report);
    vetbox_policy_free(policy);
}

static vetbox_sandbox *load_sandbox(void)
{
    vetbox_sandbox *sandbox = vetbox_sandbox_load("examples/two_agents.toml", NULL);
    assert_non_null(sandbox);
    return sandbox;
}

static void assert_decision(vetbox_decision decision, bool allowed, const char *reason,
                            vetbox_zone zone)
{
    assert_int_equal(decision.allowed, allowed);
    assert_string_equal(decision.reason, reason);
    assert_int_equal(decision.zone, zone);
}

static void the_zones_answer_as_the_command_does(void **state)
{
    (void)state;
    vetbox_sandbox *sandbox = load_sandbox();
    vetbox_decision answer;
    assert_true(vetbox_sandbox_check_path(sandbox, "backend", "examples/backend/app.py",
                                          VETBOX_ACCESS_WRITE, &answer));
    assert_decision(answer, true, "Inside agent territory", VETBOX_ZONE_PROJECT);
    assert_false(vetbox_sandbox_check_path(sandbox, "backend", "examples/frontend/index.html",
                                           VETBOX_ACCESS_WRITE, &answer));
    assert_decision(answer, false, "Not in agent territory (read-only)", VETBOX_ZONE_PROJECT);
    assert_false(
        vetbox_sandbox_check_path(sandbox, "backend", "/etc/passwd", VETBOX_ACCESS_READ, &answer));
    assert_decision(answer, false, "System path blocked", VETBOX_ZONE_SYSTEM);
    assert_false(vetbox_sandbox_check_command(sandbox, "backend", "sudo ls", &answer));
    assert_decision(answer, false, "Blocked command: sudo", VETBOX_ZONE_SYSTEM);
    assert_true(vetbox_sandbox_check_command(sandbox, "backend", "python app.py", NULL));
    vetbox_sandbox_free(sandbox);
}

static void what_the_zones_do_not_know_is_refused(void **state)
{
    (void)state;
    vetbox_sandbox *sandbox = load_sandbox();
    const char *own = "examples/backend/app.py";
    assert_false(vetbox_sandbox_check_path(sandbox, "stranger", own, VETBOX_ACCESS_READ, NULL));
    assert_false(vetbox_sandbox_check_path(sandbox, "backend", own, (vetbox_access){0}, NULL));
    assert_false(vetbox_sandbox_check_path(NULL, "backend", own, VETBOX_ACCESS_READ, NULL));
    vetbox_sandbox_free(sandbox);
}

/* Returns `policy` if every verdict was right. */
static void *judge_many(void *policy)
{
    bool all_right = true;
    for (int i = 0; i < 200; i++) {
        const char *path = i % 2 ? "examples/safety_good.json" : "examples/safety_bad.json";
        vetbox_report *report = vetbox_file_validate(policy, path, NULL, NULL);
        all_right &= vetbox_report_get_verdict(report) ==
                     (i % 2 ? VETBOX_VERDICT_PASS : VETBOX_VERDICT_FAIL);
        vetbox_report_free(report);
    }
    return all_right ? policy : NULL;
}

static void threads_share_a_policy(void **state)
{
    (void)state;
    enum { THREADS = 4 };
    vetbox_policy *policy = load("builtin:safety_audit");
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, judge_many, policy), 0);
    for (size_t i = 0; i < THREADS; i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        assert_ptr_equal(result, policy);
    }
    vetbox_policy_free(policy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(reports_findings_with_positions),       TEST(text_is_read_only_to_its_length),
        TEST(a_bad_policy_says_where_and_why),       TEST(a_missing_handle_is_never_a_pass),
        TEST(a_trace_replays_under_its_pins),        TEST(a_broken_pin_withholds_the_verdict),
        TEST(a_trace_does_not_replace_its_document), TEST(the_zones_answer_as_the_command_does),
        TEST(what_the_zones_do_not_know_is_refused), TEST(threads_share_a_policy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
