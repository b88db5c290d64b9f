/* Plugins and options, through the public header alone. */
#include "harness.h"

#include "vetbox.h"

#include <string.h>

static const char policy_text[] = "[policy]\nname = 'n'\ndomain = 'mine'\n"
                                  "[[rule]]\nid = 'R'\nseverity = 'fail'\ncheck = 'mine'\n"
                                  "params = { scope = 'list[]' }\n";

static bool has_text(const vetbox_value *value, const char *expected)
{
    size_t length;
    const char *text = vetbox_value_get_text(value, &length);
    return text && length == strlen(expected) && memcmp(text, expected, length) == 0;
}

/* A check that does what each node's text tells it to. */
static vetbox_outcome obey(const vetbox_value *node, const vetbox_value *params,
                           const vetbox_value *document, vetbox_call *call, void *calls)
{
    ++*(int *)calls;
    assert_true(has_text(vetbox_value_get_member(params, "scope"), "list[]"));
    assert_true(has_text(vetbox_value_get_key(document, 0), "list"));
    assert_null(vetbox_value_get_item(document, 1));
    assert_int_equal(vetbox_value_get_kind(vetbox_value_get_item(node, 0)), VETBOX_KIND_ABSENT);
    vetbox_call_set_message(call, "first");
    vetbox_call_set_message(call, "second");
    if (has_text(node, "add"))
        vetbox_call_add_finding(call, "X", VETBOX_SEVERITY_FAIL, VETBOX_OUTCOME_NOT_OK, "$", "");
    return has_text(node, "1.50") ? VETBOX_OUTCOME_NOT_OK : VETBOX_OUTCOME_OK;
}

static bool give_up(const vetbox_value *document, const vetbox_value *params, vetbox_call *call,
                    void *data)
{
    (void)document;
    (void)data;
    assert_null(params);
    vetbox_call_add_finding(call, "A", VETBOX_SEVERITY_WARN, VETBOX_OUTCOME_NOT_OK, "$.list[1]",
                            "");
    vetbox_call_set_message(call, "no table of rates");
    return false;
}

static void a_check_and_an_auditor(void **state)
{
    (void)state;
    int calls = 0;
    vetbox_registry *registry = vetbox_registry_new();
    assert_false(vetbox_registry_add_check(registry, "mine", obey, &calls, NULL));
    assert_false(vetbox_registry_add_plugin(registry, "mine", "absent", NULL));
    assert_true(vetbox_registry_add_plugin(registry, "mine", "LICENSE", NULL));
    assert_true(vetbox_registry_add_check(registry, "mine", obey, &calls, NULL));
    assert_false(vetbox_registry_add_check(registry, "range", obey, &calls, NULL));
    assert_true(vetbox_registry_add_auditor(registry, "give_up", "mine", give_up, NULL, NULL));
    vetbox_policy *policy =
        vetbox_policy_parse("p", policy_text, strlen(policy_text), registry, NULL);
    const char *text = "{\"list\": [true, 1.50, \"add\"]}";
    vetbox_report *report = vetbox_text_validate(policy, "d", text, strlen(text), NULL, NULL);

    const vetbox_outcome expected[] = {VETBOX_OUTCOME_OK, VETBOX_OUTCOME_NOT_OK,
                                       VETBOX_OUTCOME_ERROR, VETBOX_OUTCOME_NOT_OK,
                                       VETBOX_OUTCOME_ERROR};
    for (size_t i = 0; i < 5; i++)
        assert_int_equal(vetbox_report_get_finding(report, i)->outcome, expected[i]);
    assert_int_equal(calls, 3);
    assert_string_equal(vetbox_report_get_finding(report, 1)->message, "second");
    assert_int_equal(vetbox_report_get_finding(report, 3)->column, 17);
    assert_non_null(strstr(vetbox_report_get_finding(report, 4)->message, "no table of rates"));

    assert_true(vetbox_report_write_trace(report, scratch_path(), NULL, NULL));
    assert_null(vetbox_trace_replay(scratch_path(), NULL, NULL, NULL));
    vetbox_replay *replay = vetbox_trace_replay(scratch_path(), NULL, registry, NULL);
    assert_int_equal(vetbox_replay_get_status(replay), VETBOX_REPLAY_REPRODUCED);
    vetbox_replay_free(replay);
    vetbox_report_free(report);
    vetbox_policy_free(policy);
    vetbox_registry_free(registry);
}

static vetbox_replay_status replay_as_of(const char *day)
{
    const vetbox_pin pins[] = {
        {VETBOX_PIN_AS_OF, day}, {VETBOX_PIN_BASELINE, "examples/budget_good.json"}, {0}};
    vetbox_replay *replay = vetbox_trace_replay(scratch_path(), pins, NULL, NULL);
    vetbox_replay_status status = vetbox_replay_get_status(replay);
    vetbox_replay_free(replay);
    return status;
}

static void options_reach_the_rules_and_the_trace(void **state)
{
    (void)state;
    const char *rules =
        "[policy]\nname = 'n'\ndomain = 'd'\n[[rule]]\nid = 'R'\nseverity = 'fail'\n"
        "check = 'expr'\nparams = { expr = 'doc.n == 1 && has(baseline.project)' }";
    vetbox_policy *policy = vetbox_policy_parse("p", rules, strlen(rules), NULL, NULL);
    vetbox_option options[] = {{VETBOX_OPTION_FORMAT, "yaml"},
                               {VETBOX_OPTION_BASELINE, "examples/budget_good.json"},
                               {VETBOX_OPTION_AS_OF, "2027-01-04"},
                               {0}};
    vetbox_report *report = vetbox_text_validate(policy, "d", "n: 1", 4, options, NULL);
    assert_int_equal(vetbox_report_get_verdict(report), VETBOX_VERDICT_PASS);
    assert_true(vetbox_report_write_trace(report, scratch_path(), NULL, NULL));
    assert_int_equal(replay_as_of("2027-01-04"), VETBOX_REPLAY_REPRODUCED);
    assert_int_equal(replay_as_of("2027-01-05"), VETBOX_REPLAY_DIVERGED);
    options[2].value = "soon";
    assert_null(vetbox_text_validate(policy, "d", "n: 1", 4, options, NULL));
    vetbox_report_free(report);
    vetbox_policy_free(policy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_check_and_an_auditor),
        TEST(options_reach_the_rules_and_the_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
