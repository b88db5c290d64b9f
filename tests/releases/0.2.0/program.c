/* A user's program, written against the header of release 0.2.0 that lies beside it. It calls every
 * function of that header, and prints what does not hold. It runs in this folder, and its argument
 * is a path for a trace. */
#include "vetbox.h"

#include <stdio.h>
#include <string.h>

static int failures;

#define EXPECT(condition) ((condition) ? 0 : (failures += printf("line %d\n", __LINE__) > 0))

static const vetbox_finding *find(const vetbox_report *report, const char *rule_id,
                                  vetbox_outcome outcome)
{
    static const vetbox_finding none = {.rule_id = "", .path = "", .place = "", .status = ""};
    const vetbox_finding *each;
    for (size_t i = 0; (each = vetbox_report_get_finding(report, i)); i++)
        if (strcmp(each->rule_id, rule_id) == 0 && each->outcome == outcome)
            return each;
    return &none;
}

static void validate_and_replay(const char *trace)
{
    vetbox_error error;
    vetbox_hash hash;
    vetbox_policy *policy = vetbox_policy_load("builtin:schedule", NULL, &error);
    const vetbox_option options[] = {
        {VETBOX_OPTION_FORMAT, "xer"},
        {VETBOX_OPTION_ENCODING, "windows-1252"},
        {VETBOX_OPTION_BASELINE, "files/schedule_baseline.xer"},
        {VETBOX_OPTION_AS_OF, "2027-03-15"},
        {0},
    };
    vetbox_report *report = vetbox_file_validate(policy, "files/schedule_bad.xer", options, &error);
    const vetbox_finding *link = find(report, "AUD-SCH-002", VETBOX_OUTCOME_NOT_OK);
    EXPECT(vetbox_report_get_verdict(report) == VETBOX_VERDICT_FAIL);
    EXPECT(link->severity == VETBOX_SEVERITY_FAIL && strncmp(link->path, "$.tasks[", 8) == 0);
    EXPECT(link->line > 1 && link->column == 1 && *link->place && !*link->status);
    EXPECT(vetbox_report_write_trace(report, trace, &hash, &error));
    const vetbox_pin pins[] = {
        {VETBOX_PIN_POLICY, "builtin:schedule"},
        {VETBOX_PIN_DOCUMENT, "files/schedule_bad.xer"},
        {VETBOX_PIN_BASELINE, "files/schedule_baseline.xer"},
        {VETBOX_PIN_AS_OF, "2027-03-15"},
        {VETBOX_PIN_HASH, hash.hex},
        {0},
    };
    vetbox_replay *replay = vetbox_trace_replay(trace, pins, NULL, &error);
    EXPECT(vetbox_replay_get_status(replay) == VETBOX_REPLAY_REPRODUCED);
    EXPECT(vetbox_replay_get_verdict(replay) == VETBOX_VERDICT_FAIL);
    vetbox_replay_free(replay);
    vetbox_report_free(report);
    vetbox_policy_free(policy);
    EXPECT(!vetbox_policy_load("builtin:absent", NULL, &error) && *error.message);
}

static void replay_stored_traces(void)
{
    const vetbox_pin pins[] = {{VETBOX_PIN_SIGNERS, "files/signers"}, {VETBOX_PIN_PASS, NULL}, {0}};
    vetbox_replay *replay = vetbox_trace_replay("traces/signed.jsonl", pins, NULL, NULL);
    const char *signer = vetbox_replay_get_signer(replay);
    EXPECT(vetbox_replay_get_status(replay) == VETBOX_REPLAY_REPRODUCED);
    EXPECT(vetbox_replay_get_verdict(replay) == VETBOX_VERDICT_PASS);
    EXPECT(signer && strcmp(signer, "corpus") == 0 && !vetbox_replay_get_problem(replay, 0));
    vetbox_replay_free(replay);
    replay = vetbox_trace_replay("traces/schedule_bad_json.jsonl", pins + 1, NULL, NULL);
    EXPECT(vetbox_replay_get_status(replay) == VETBOX_REPLAY_DIVERGED);
    EXPECT(vetbox_replay_get_problem(replay, 0));
    vetbox_replay_free(replay);
}

static vetbox_outcome starts_with_a(const vetbox_value *node, const vetbox_value *params,
                                    const vetbox_value *document, vetbox_call *call, void *data)
{
    size_t length;
    const char *key = vetbox_value_get_text(vetbox_value_get_key(node, 0), &length);
    EXPECT(node == document && data == &failures);
    EXPECT(vetbox_value_get_kind(vetbox_value_get_member(params, "on")) == VETBOX_KIND_TRUE);
    EXPECT(vetbox_value_get_kind(vetbox_value_get_item(node, 0)) == VETBOX_KIND_NUMBER);
    vetbox_call_set_message(call, "looked");
    return length && *key == 'a' ? VETBOX_OUTCOME_OK : VETBOX_OUTCOME_NOT_OK;
}

static bool always_warns(const vetbox_value *document, const vetbox_value *params,
                         vetbox_call *call, void *data)
{
    EXPECT(document && !vetbox_value_get_item(params, 0) && !data);
    vetbox_call_add_finding(call, "W", VETBOX_SEVERITY_WARN, VETBOX_OUTCOME_NOT_OK, "$", "mind");
    return true;
}

static void use_plugins(void)
{
    static const char text[] = "[policy]\nname = 'p'\ndomain = 'mine'\n[[rule]]\nid = 'R'\n"
                               "severity = 'fail'\ncheck = 'first'\nparams = { on = true }\n";
    vetbox_registry *registry = vetbox_registry_new();
    EXPECT(vetbox_registry_add_plugin(registry, "mine", NULL, NULL));
    EXPECT(vetbox_registry_add_check(registry, "first", starts_with_a, &failures, NULL));
    EXPECT(vetbox_registry_add_auditor(registry, "warns", "mine", always_warns, NULL, NULL));
    vetbox_policy *policy = vetbox_policy_parse("p.toml", text, strlen(text), registry, NULL);
    vetbox_report *report = vetbox_text_validate(policy, "d.json", "{\"a\": 1}", 8, NULL, NULL);
    EXPECT(vetbox_report_get_verdict(report) == VETBOX_VERDICT_PASS);
    EXPECT(*find(report, "R", VETBOX_OUTCOME_OK)->rule_id);
    EXPECT(find(report, "W", VETBOX_OUTCOME_NOT_OK)->severity == VETBOX_SEVERITY_WARN);
    vetbox_report_free(report);
    vetbox_policy_free(policy);
    vetbox_registry_free(registry);
}

static void ask_the_zones(void)
{
    vetbox_decision decision;
    vetbox_sandbox *zones = vetbox_sandbox_load("files/two_agents.toml", NULL);
    EXPECT(
        vetbox_sandbox_check_path(zones, "backend", "files/backend/a", VETBOX_ACCESS_WRITE, NULL));
    EXPECT(
        !vetbox_sandbox_check_path(zones, "backend", "files/.env", VETBOX_ACCESS_READ, &decision));
    EXPECT(!decision.allowed && decision.zone == VETBOX_ZONE_FRAMEWORK && *decision.reason);
    EXPECT(vetbox_sandbox_check_command(zones, "backend", "ls", &decision) && decision.allowed);
    EXPECT(!vetbox_sandbox_check_command(zones, "backend", "terraform plan", NULL));
    vetbox_sandbox_free(zones);
}

int main(int count, char **words)
{
    EXPECT(count == 2 && *vetbox_version_get());
    validate_and_replay(words[count - 1]);
    replay_stored_traces();
    use_plugins();
    ask_the_zones();
    return failures != 0;
}
