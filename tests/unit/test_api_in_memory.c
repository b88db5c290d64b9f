/* What a binding needs of vetbox.h: a policy, a document, a report and a trace, with no disk. */
#include "harness.h"

#include "base/macros.h"
#include "vetbox.h"

#include <stdio.h>
#include <string.h>

#define TEXT(name, literal) {name, literal, sizeof(literal) - 1}

enum { CHILD, DOCUMENT, BASELINE };

static const vetbox_input files[] = {
    [CHILD] = TEXT("rules/child.toml", "[policy]\nname = 'child'\nextends = 'parent.toml'\n"),
    [DOCUMENT] = TEXT("new.json", "{\"total\": 12}"),
    [BASELINE] = TEXT("old.json", "{\"total\": 10}"),
    TEXT("parent.toml", "[policy]\nname = 'parent'\ndomain = 'd'\n[[rule]]\nid = 'SAME'\n"
                        "severity = 'fail'\ncheck = 'expr'\n"
                        "params.expr = 'doc.total == baseline.total'\n"),
    {0},
};

static vetbox_policy *assemble(void)
{
    return vetbox_policy_assemble(&files[CHILD], files, NULL, NULL);
}

static vetbox_report *judge(const vetbox_policy *policy, vetbox_option option)
{
    return vetbox_input_validate(policy, &files[DOCUMENT], &files[BASELINE],
                                 (vetbox_option[]){option, {0}}, NULL);
}

static void assert_renders(const vetbox_report *report, const char *format, const char *part)
{
    vetbox_bytes rendered;
    assert_true(vetbox_report_render(report, format, &rendered, NULL));
    assert_int_equal(strlen(rendered.bytes), rendered.length);
    assert_non_null(strstr(rendered.bytes, part));
    vetbox_bytes_free(&rendered);
}

static void the_version_macros_agree(void **state)
{
    (void)state;
    char spelt[32];
    snprintf(spelt, sizeof spelt, "%d.%d.%d", VETBOX_VERSION_NUMBER / 10000,
             VETBOX_VERSION_NUMBER / 100 % 100, VETBOX_VERSION_NUMBER % 100);
    assert_string_equal(spelt, VETBOX_VERSION);
    assert_string_equal(vetbox_version_get(), VETBOX_VERSION);
}

static void a_policy_gives_back_what_it_was_made_from(void **state)
{
    (void)state;
    vetbox_policy *policy = assemble();
    assert_string_equal(vetbox_policy_get_input(policy, 0).name, "rules/child.toml");
    assert_string_equal(vetbox_policy_get_input(policy, 1).name, "parent.toml");
    assert_int_equal(vetbox_policy_get_input(policy, 1).length, files[3].length);
    assert_null(vetbox_policy_get_input(policy, 2).name);
    vetbox_bytes json;
    assert_true(vetbox_policy_describe(policy, &json, NULL));
    assert_non_null(strstr(json.bytes, "{\"name\":\"child\",\"domain\":\"d\""));
    assert_non_null(strstr(json.bytes, "\"rules\":[{\"id\":\"SAME\""));
    vetbox_bytes_free(&json);
    vetbox_policy_free(policy);
}

static void a_file_that_was_not_given_is_not_read_from_disk(void **state)
{
    (void)state;
    vetbox_input child = TEXT("p.toml", "[policy]\nname = 'p'\nextends = 'policies/budget.toml'\n");
    vetbox_error error;
    assert_null(vetbox_policy_assemble(&child, NULL, NULL, &error));
    assert_non_null(strstr(error.message, "it is not among the files given"));
    const vetbox_pin pins[] = {{VETBOX_PIN_POLICY, "policies/budget.toml"}, {0}};
    vetbox_input trace = {.name = "tests/traces/revision-1/budget_good.jsonl"};
    assert_null(vetbox_input_replay(&trace, pins, files, NULL, NULL, &error));
    assert_string_equal(error.message, "policies/budget.toml: it is not among the files given");
}

static void json_is_spelt_as_toml(void **state)
{
    (void)state;
    const char json[] = "{\"a\": {\"b c\": [1.50, true, \"\\u007f\\n\"]}, \"d\": []}";
    vetbox_bytes toml;
    vetbox_error error;
    assert_true(vetbox_policy_spell(json, strlen(json), &toml, NULL));
    assert_string_equal(toml.bytes,
                        "\"a\" = {\"b c\" = [1.50, true, \"\\u007f\\n\"]}\n\"d\" = []\n");
    vetbox_bytes_free(&toml);
    assert_false(vetbox_policy_spell("{\"a\":{\"b\":[null]}}", 18, &toml, &error));
    assert_string_equal(error.message, "a policy cannot hold null, but 'b' does; leave it out");
    assert_false(vetbox_policy_spell("[]", 2, &toml, NULL));
    assert_null(toml.bytes);
}

static void a_finding_has_its_measure_and_its_offenders(void **state)
{
    (void)state;
    vetbox_policy *policy = vetbox_policy_load("builtin:dcma14", NULL, NULL);
    vetbox_report *report = vetbox_file_validate(policy, "examples/schedule_good.xer", NULL, NULL);
    const vetbox_finding *leads = vetbox_report_get_finding(report, 1);
    const vetbox_finding *lags = vetbox_report_get_finding(report, 2);
    assert_string_equal(leads->measure->value, "0");
    assert_null(leads->offenders[0]);
    assert_true(lags->measure->is_share);
    assert_string_equal(lags->measure->part, "2");
    assert_string_equal(lags->measure->min, "");
    assert_string_equal(lags->measure->max, "5");
    assert_string_equal(lags->offenders[0]->name, "Erect steel frame");
    assert_string_equal(lags->offenders[1]->value, "lag of 3 working days after A1060");
    assert_int_equal(lags->offenders[1]->line, 29);
    assert_null(lags->offenders[2]);
    vetbox_report_free(report);
    vetbox_policy_free(policy);
}

static void a_report_renders_in_every_format_whatever_it_kept(void **state)
{
    (void)state;
    static const char *const keeps[] = {"findings", "nothing", "json"};
    static const char *const formats[] = {"text",  "json",   "feedback", "sarif",
                                          "junit", "github", "html",     "csv"};
    vetbox_policy *policy = assemble();
    for (size_t i = 0; i < COUNT_OF(keeps); i++) {
        vetbox_report *report = judge(policy, (vetbox_option){VETBOX_OPTION_KEEP, keeps[i]});
        assert_int_equal(vetbox_report_get_verdict(report), VETBOX_VERDICT_FAIL);
        assert_int_equal(vetbox_report_get_counts(report).failed, 1);
        assert_int_equal(vetbox_report_get_finding(report, 0) != NULL, i == 0);
        for (size_t j = 0; j < COUNT_OF(formats); j++)
            assert_renders(report, formats[j], "SAME");
        assert_false(vetbox_report_render(report, "pdf", &(vetbox_bytes){0}, NULL));
        vetbox_report_free(report);
    }
    assert_null(judge(policy, (vetbox_option){VETBOX_OPTION_KEEP, "all"}));
    vetbox_policy_free(policy);
}

static void text_tells_of_an_error_and_positions_can_be_left_out(void **state)
{
    (void)state;
    vetbox_policy *policy = assemble();
    vetbox_report *report = vetbox_text_validate(policy, "cut.json", "{", 1, NULL, NULL);
    assert_renders(report, "text", "error: cut.json:1:2: the input is truncated");
    vetbox_report_free(report);
    report = judge(policy, (vetbox_option){VETBOX_OPTION_POSITIONS, "none"});
    assert_int_equal(vetbox_report_get_finding(report, 0)->line, 0);
    vetbox_report_free(report);
    vetbox_policy_free(policy);
}

static void counts_decide_as_the_gate_does(void **state)
{
    (void)state;
    vetbox_counts counts = {0};
    vetbox_counts_add(&counts, VETBOX_OUTCOME_NOT_OK, VETBOX_SEVERITY_FAIL, "waived");
    assert_int_equal(vetbox_counts_decide(counts, "strict"), VETBOX_VERDICT_PASS);
    vetbox_counts_add(&counts, VETBOX_OUTCOME_NOT_OK, VETBOX_SEVERITY_WARN, NULL);
    assert_int_equal(vetbox_counts_decide(counts, "no_fail"), VETBOX_VERDICT_PASS);
    assert_int_equal(vetbox_counts_decide(counts, "strict"), VETBOX_VERDICT_FAIL);
    assert_int_equal(vetbox_counts_decide(counts, NULL), VETBOX_VERDICT_FAIL);
    vetbox_counts_add(&counts, VETBOX_OUTCOME_OK, (vetbox_severity)7, NULL); /* NOLINT */
    assert_int_equal(vetbox_counts_decide(counts, "no_fail"), VETBOX_VERDICT_ERROR);
    assert_int_equal(vetbox_counts_decide(vetbox_report_get_counts(NULL), "no_fail"),
                     VETBOX_VERDICT_ERROR);
}

/* Returns whether every step succeeded. Those that did must agree. */
static bool trace_and_replay(void)
{
    vetbox_policy *policy = assemble();
    vetbox_report *report = judge(policy, (vetbox_option){0});
    vetbox_bytes trace;
    vetbox_hash hash;
    vetbox_replay *replay = NULL;
    const vetbox_pin pins[] = {{VETBOX_PIN_POLICY, "rules/child.toml"},
                               {VETBOX_PIN_DOCUMENT, "new.json"},
                               {VETBOX_PIN_BASELINE, "old.json"},
                               {VETBOX_PIN_FORMAT, "json"},
                               {VETBOX_PIN_HASH, hash.hex},
                               {0}};
    if (vetbox_report_render_trace(report, &trace, &hash, NULL) &&
        vetbox_report_get_verdict(report) == VETBOX_VERDICT_FAIL)
        replay = vetbox_input_replay(&(vetbox_input){"t.jsonl", trace.bytes, trace.length}, pins,
                                     files, "html", NULL, NULL);
    bool is_whole = replay != NULL;
    if (is_whole) {
        assert_int_equal(vetbox_replay_get_outcome(replay), VETBOX_TRACE_IDENTICAL);
        assert_non_null(strstr(vetbox_replay_get_report(replay), "Its hash is the expected one"));
    }
    vetbox_replay_free(replay);
    vetbox_bytes_free(&trace);
    vetbox_report_free(report);
    vetbox_policy_free(policy);
    return is_whole;
}

static void a_trace_in_memory_replays_against_pins_in_memory(void **state)
{
    (void)state;
    assert_true(trace_and_replay());
    bool has_failed = true;
    for (long count = 0; has_failed; count++) {
        fail_allocation_after(count);
        trace_and_replay();
        assert_int_equal(live_blocks(), 0);
        has_failed = allocation_has_failed();
    }
}

/* The document is long enough to be read in several pieces, some of them by the second thread. */
static void a_long_trace_in_memory_is_the_one_on_disk(void **state)
{
    (void)state;
    enum { LINES = 20000, LINE_BYTES = sizeof "{\"total\":10}\n" - 1 };
    static char lines[LINES * LINE_BYTES + 1];
    for (size_t i = 0; i < LINES; i++)
        strcpy(lines + i * LINE_BYTES, "{\"total\":10}\n"); /* NOLINT: it fits by its size */
    vetbox_policy *policy = assemble();
    vetbox_input document = TEXT("all.jsonl", lines);
    vetbox_report *report = vetbox_input_validate(policy, &document, &files[BASELINE], NULL, NULL);
    vetbox_bytes trace;
    vetbox_hash in_memory;
    vetbox_hash on_disk;
    assert_true(vetbox_report_render_trace(report, &trace, &in_memory, NULL));
    assert_true(vetbox_report_write_trace(report, scratch_path(), &on_disk, NULL));
    assert_string_equal(in_memory.hex, on_disk.hex);
    vetbox_replay *replay = vetbox_input_replay(&(vetbox_input){"t", trace.bytes, trace.length},
                                                NULL, NULL, NULL, NULL, NULL);
    assert_int_equal(vetbox_replay_get_verdict(replay), VETBOX_VERDICT_PASS);
    assert_null(vetbox_replay_get_report(replay));
    vetbox_replay_free(replay);
    vetbox_bytes_free(&trace);
    vetbox_report_free(report);
    vetbox_policy_free(policy);
}

static void a_reference_is_given_by_its_name(void **state)
{
    (void)state;
    vetbox_input source =
        TEXT("p.toml", "[policy]\nname = 'p'\ndomain = 'd'\n[refs.old]\n[[rule]]\n"
                       "id = 'MORE'\nseverity = 'fail'\ncheck = 'expr'\n"
                       "params.expr = 'doc.total > refs.old.total'\n");
    vetbox_policy *policy = vetbox_policy_assemble(&source, files, NULL, NULL);
    const struct {
        vetbox_reference given[2];
        vetbox_verdict verdict;
    } cases[] = {
        {{{"old", files[BASELINE]}}, VETBOX_VERDICT_PASS},
        {{{"old", files[DOCUMENT]}}, VETBOX_VERDICT_FAIL},
        {{{"other", files[BASELINE]}}, VETBOX_VERDICT_ERROR},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        vetbox_report *report =
            vetbox_input_validate_with(policy, &files[DOCUMENT], NULL, cases[i].given, NULL, NULL);
        assert_int_equal(vetbox_report_get_verdict(report), cases[i].verdict);
        vetbox_report_free(report);
    }
    vetbox_policy_free(policy);
}

static void a_policy_has_a_brief_and_a_draft_is_filled_in(void **state)
{
    (void)state;
    vetbox_policy *policy = assemble();
    vetbox_bytes text;
    vetbox_error error;
    assert_true(vetbox_policy_brief(policy, NULL, &text, NULL));
    assert_non_null(strstr(text.bytes, "- total"));
    vetbox_bytes_free(&text);
    assert_false(vetbox_policy_brief(policy, "yaml", &text, &error));
    assert_non_null(strstr(error.message, "strict-schema"));
    vetbox_policy_free(policy);

    vetbox_input draft =
        TEXT("d.json", "{\"project\": \"Shed\", \"start\": \"2027-03-01\", \"tasks\": "
                       "[{\"id\": \"A\", \"name\": \"Dig\", \"duration_days\": 6, "
                       "\"depends_on\": []}]}");
    assert_true(vetbox_input_fill(NULL, &draft, NULL, &text, NULL));
    assert_non_null(strstr(text.bytes, "\"end\": \"2027-03-08\""));
    vetbox_bytes_free(&text);
    assert_false(vetbox_input_fill(NULL, &files[DOCUMENT], NULL, &text, &error));
    assert_null(text.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_version_macros_agree),
        TEST(a_policy_gives_back_what_it_was_made_from),
        TEST(a_file_that_was_not_given_is_not_read_from_disk),
        TEST(json_is_spelt_as_toml),
        TEST(a_finding_has_its_measure_and_its_offenders),
        TEST(a_report_renders_in_every_format_whatever_it_kept),
        TEST(text_tells_of_an_error_and_positions_can_be_left_out),
        TEST(counts_decide_as_the_gate_does),
        TEST(a_trace_in_memory_replays_against_pins_in_memory),
        TEST(a_long_trace_in_memory_is_the_one_on_disk),
        TEST(a_reference_is_given_by_its_name),
        TEST(a_policy_has_a_brief_and_a_draft_is_filled_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
