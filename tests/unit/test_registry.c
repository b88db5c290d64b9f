/* Checks and auditors that are added at run time. */
#include "harness.h"

#include "base/memory.h"
#include "gate/policy/builtins.h"
#include "gate/replay/replay.h"
#include "gate/validate/validate.h"

#define DIGEST_A "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
#define DIGEST_B "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"

static const char policy_text[] = "[policy]\nname = 'p'\ndomain = 'cranes'\nrequires = ['site']\n"
                                  "[auditor]\nid = 'LIFT'\n"
                                  "[[rule]]\nid = 'R'\nseverity = 'fail'\ncheck = 'answer'\n"
                                  "params = { scope = 'lifts[]', says = 'as told' }\n";

typedef struct {
    check_spec spec;
    outcome answer;
} fixed_check;

static outcome answer(const value *node, const param *params, check_context *context)
{
    assert_ptr_equal(node, value_item(value_get(context->root, SPAN("lifts")), 0));
    buffer_add(context->message, value_span(value_get(params->given, SPAN("says"))));
    buffer_add_string(context->message, " \xff");
    return ((const fixed_check *)context->spec)->answer;
}

typedef struct {
    auditor_spec spec;
    severity_level severity;
} fixed_auditor;

static bool find_fault(const value *root, const param *params, audit *context)
{
    (void)root;
    finding item = {
        .result = OUTCOME_NOT_OK,
        .severity = ((const fixed_auditor *)context->spec)->severity,
        .rule_id = value_span(value_get(params->given, SPAN("id"))),
        .path = SPAN("$.lifts[0]"),
        .message = SPAN("too heavy"),
    };
    audit_emit(context, &item);
    return true;
}

typedef struct {
    fixed_check check;
    fixed_auditor auditor;
    registry known;
} site;

static void site_start(site *self, const char *sha256)
{
    fault error;
    *self = (site){
        .check = {{.name = "answer", .run = answer}, OUTCOME_OK},
        .auditor = {{.name = "audit_lifts", .domain = "cranes", .run = find_fault}, SEVERITY_WARN},
        .known = registry_extending(&builtin_registry),
    };
    assert_true(registry_add_plugin(&self->known, "site", sha256, &error));
    assert_true(registry_add_check(&self->known, &self->check.spec, &error));
    assert_true(registry_add_auditor(&self->known, &self->auditor.spec, &error));
}

typedef struct {
    finding_sink sink;
    buffer lines;
} transcript;

static void transcribe(finding_sink *sink, const finding *item)
{
    buffer_printf(&((transcript *)sink)->lines, "%s %s %u %s\n", text_show(item->rule_id).text,
                  text_show(item->path).text, item->at.column, text_show(item->message).text);
}

static void expect(const registry *known, verdict result, const char *lines)
{
    loaded_policy loaded;
    loaded_policy_start(&loaded, input_from_bytes(ROLE_POLICY, SPAN("p"), span_of(policy_text)),
                        known);
    input document = input_from_bytes(ROLE_DOCUMENT, SPAN("d"), SPAN("{\"lifts\": [9]}"));
    transcript seen = {.sink = {transcribe, .wants_passes = true}};
    validation done;
    validate_document(&loaded, (submission){.document = &document}, &seen.sink,
                      (trace_destination){.file = scratch_path()}, &done);
    assert_int_equal(done.result, result);
    assert_non_null(strstr(buffer_string(&seen.lines), lines));
    buffer_free(&seen.lines);
    validation_free(&done);
    input_free(&document);
    loaded_policy_free(&loaded);
}

static void plugins_give_their_own_findings(void **state)
{
    (void)state;
    site ours;
    site_start(&ours, DIGEST_A);
    expect(&ours.known, VERDICT_PASS,
           "R $.lifts[0] 0 as told \\xff\nLIFT $.lifts[0] 12 too heavy\n");
    ours.check.answer = OUTCOME_NOT_OK;
    expect(&ours.known, VERDICT_FAIL, "R $.lifts[0] 12 as told");
    registry_free(&ours.known);
}

static void what_makes_no_sense_is_an_error(void **state)
{
    (void)state;
    site ours;
    site_start(&ours, NULL);
    ours.check.answer = (outcome)7;
    expect(&ours.known, VERDICT_ERROR, "unknown outcome");
    ours.check.answer = OUTCOME_OK;
    ours.auditor.severity = (severity_level)7;
    expect(&ours.known, VERDICT_ERROR,
           "audit_lifts $ 0 it gave a finding with an unknown severity");
    fault error;
    assert_false(registry_add_check(&ours.known, &(check_spec){.name = "range"}, &error));
    assert_false(registry_add_plugin(&ours.known, "site", DIGEST_B, &error));
    assert_false(registry_add_plugin(&ours.known, "other", "abc", &error));
    registry_free(&ours.known);
}

static void a_policy_is_never_judged_without_its_plugins(void **state)
{
    (void)state;
    registry known = registry_extending(&builtin_registry);
    expect(&known, VERDICT_ERROR, "requires the plugin 'site'");
    known.awaits_plugins = true;
    expect(&known, VERDICT_ERROR, "loaded before its plugins");
}

static void replay_needs_the_same_plugins(void **state)
{
    (void)state;
    site ours;
    site changed;
    site_start(&ours, DIGEST_A);
    site_start(&changed, DIGEST_B);
    expect(&ours.known, VERDICT_PASS, "");
    const char *culprit;
    fault error;
    trace_source trace = {.path = scratch_path()};
    replay_result *replayed = replay_trace(trace, (replay_pins){0}, &ours.known, &culprit, &error);
    assert_non_null(replayed);
    assert_true(replay_is_sound(replayed));
    memory_free(replayed);
    replayed = replay_trace(trace, (replay_pins){0}, &changed.known, &culprit, &error);
    assert_non_null(replayed);
    assert_int_equal(replayed->found.count, 1);
    assert_non_null(strstr(replayed->found.shown[0].message, "the plugin 'site' has changed"));
    memory_free(replayed);
    assert_null(replay_trace(trace, (replay_pins){0}, &builtin_registry, &culprit, &error));
    assert_non_null(strstr(error.message, "it needs --plugins site"));
    registry_free(&ours.known);
    registry_free(&changed.known);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(plugins_give_their_own_findings),
        TEST(what_makes_no_sense_is_an_error),
        TEST(a_policy_is_never_judged_without_its_plugins),
        TEST(replay_needs_the_same_plugins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
