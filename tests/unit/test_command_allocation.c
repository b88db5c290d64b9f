/* Fails each allocation of a whole command in turn. It must do just what it does with enough
 * memory, or exit 2 and say that memory ran out.
 *
 * Here every block of an arena is an allocation of its own, which makes thousands for one command.
 * So only some are failed, unless VETBOX_STRESS is set. VETBOX_TESTS may hold a pattern for the
 * names of the tests to run. tests/cli/test_failed_allocations.py covers the commands that fork. */
#include "harness.h"

#include "base/system/file.h"
#include "cli.h"
#include "gate/policy/builtins.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SAMPLED_FAILURES = 25, MOST_WORDS = 16 };

#define INPUTS "tests/traces/inputs/"

static const struct {
    const char *document, *policy, *baseline;
    int code;
} jobs[] = {
    {"examples/schedule_good.json", "builtin:schedule", NULL, 0},
    {"examples/schedule_bad.json", "builtin:schedule", NULL, 1},
    {"examples/budget_bad.json", "builtin:budget", NULL, 1},
    {"examples/safety_bad.csv", "builtin:safety_audit", NULL, 1},
    {"examples/task_plan_bad.json", "builtin:task_plan", NULL, 1},
    {"examples/schedule_bad.xer", "builtin:dcma14", "examples/schedule_baseline.xer", 0},
    {"examples/schedule_good.pmxml", "builtin:schedule", NULL, 0},
    {"examples/schedule_good.pmxml", INPUTS "working_days.toml", NULL, 2},
    {"examples/schedule_bad.xer", "builtin:dcma14", "examples/schedule_good.xer", 0},
    {"examples/schedule_update.xer", "builtin:schedule_review", "examples/schedule_good.xer", 1},
    {"fuzz/seeds/progress.csv", "builtin:dcma14", "examples/schedule_baseline.xer", 0},
    {"fuzz/seeds/baselines.pmxml", "builtin:dcma14", NULL, 0},
    {"examples/pay_application_bad.csv", "builtin:pay_application", NULL, 1},
    {"examples/earned_value_bad.csv", "builtin:earned_value", NULL, 1},
    {"examples/schedule_draft_bad.json", "builtin:schedule_draft", NULL, 1},
    {"examples/estimate_draft_bad.json", "builtin:estimate_draft", NULL, 1},
    {"examples/audit_draft_bad.json", "builtin:audit_draft", NULL, 1},
    {"fuzz/seeds/table.md", "builtin:estimate", NULL, 0},
    {"examples/two_agents.toml", "builtin:schedule", NULL, 1},
    {"fuzz/seeds/document.yaml", "builtin:schedule", NULL, 1},
    {INPUTS "budget.xlsx", "builtin:budget", NULL, 1},
    {INPUTS "plan.xml", "builtin:schedule", NULL, 1},
    {"fuzz/seeds/calendars.xml", "builtin:schedule", NULL, 0},
    {INPUTS "reply.md", "builtin:schedule", NULL, 1},
    {INPUTS "plans.jsonl", "builtin:schedule", NULL, 2},
    {INPUTS "checks.json", INPUTS "checks.toml", NULL, 2},
    {INPUTS "language.json", INPUTS "language.toml", INPUTS "language.json", 2},
    {"examples/tender.xlsx", "builtin:workbook", NULL, 1},
    {"examples/code_change_bad.diff", "builtin:code_change", NULL, 1},
    {"fuzz/seeds/kinds.diff", "fuzz/seeds/diff_rules.toml", NULL, 1},
    {"fuzz/seeds/dialects.junit.xml", "fuzz/seeds/diff_rules.toml", NULL, 1},
    {"fuzz/seeds/mail.patch", "fuzz/seeds/diff_rules.toml", NULL, 1},
};

static const char *const report_formats[] = {"text",   "json", "feedback", "sarif",    "junit",
                                             "github", "html", "csv",      "portfolio"};
static const char *const replay_formats[] = {"text", "json", "html"};

/* What a command left. The texts are outside the counted allocator, so that reading them neither
 * fails nor leaks. */
typedef struct {
    int code;
    char *out, *err, *trace;
} effects;

static char *take_contents(FILE *file)
{
    if (!file)
        return strdup("");
    off_t size = lseek(fileno(file), 0, SEEK_END);
    char *text = size >= 0 ? calloc((size_t)size + 1, 1) : NULL;
    if (!text || pread(fileno(file), text, (size_t)size, 0) != size)
        abort();
    fclose(file);
    return text;
}

static const char *standard_input = "";

static effects run(const char **words)
{
    FILE *in = tmpfile(), *out = tmpfile(), *err = tmpfile();
    if (!in || !out || !err || pwrite(fileno(in), standard_input, strlen(standard_input), 0) < 0 ||
        dup2(fileno(in), STDIN_FILENO) < 0)
        abort();
    fclose(in);
    int code = cli_main((char **)words, &builtin_registry, fileno(out), fileno(err));
    assert_int_equal(live_blocks(), 0);
    return (effects){code, take_contents(out), take_contents(err),
                     take_contents(fopen(scratch_path(), "r"))};
}

static void effects_free(effects *seen)
{
    free(seen->out);
    free(seen->err);
    free(seen->trace);
}

static bool says_memory(const char *text)
{
    return strstr(text, OUT_OF_MEMORY) || strstr(text, "Cannot allocate memory");
}

typedef const char *flaw_finder(const effects *seen, const effects *right);

static const char *flaw_in_result(const effects *seen, const effects *right)
{
    bool has_right_trace = strcmp(seen->trace, right->trace) == 0;
    if (seen->code == right->code && strcmp(seen->out, right->out) == 0 && has_right_trace)
        return seen->code == 2 && !*seen->err ? "an error with no reason" : NULL;
    if (seen->code != 2 || !*seen->err)
        return "another result, and no error";
    if (!says_memory(seen->err) && !says_memory(seen->out) && !says_memory(seen->trace))
        return "an error that blames something else";
    if (!has_right_trace && *seen->trace && !strstr(seen->trace, "\"verdict\":\"error\""))
        return "another trace, whose verdict is no error";
    return NULL;
}

/* The agents take exit 2 for a block only if it comes with a reason. */
static const char *flaw_in_refusal(const effects *seen, const effects *right)
{
    assert_non_null(strstr(right->err, "vetbox refused"));
    return seen->code == 2 && *seen->err ? NULL : "no block with a reason";
}

static const char *flaw_in_replies(const effects *seen, const effects *right)
{
    assert_null(strstr(right->out, "\"isError\":true"));
    bool serves_error = strstr(seen->out, "\"isError\":true") || strstr(seen->out, "\"error\":{");
    serves_error |= strstr(seen->out, "\"allowed\": false") && says_memory(seen->out);
    return seen->code == 0 && serves_error ? NULL : flaw_in_result(seen, right);
}

static bool copes(const char **words, flaw_finder *find_flaw, const effects *right, long count,
                  bool is_for_good)
{
    (is_for_good ? fail_all_allocations_after : fail_allocation_after)(count);
    effects seen = run(words);
    fail_allocation_after(-1);
    const char *flaw = find_flaw(&seen, right);
    if (flaw)
        print_error("at allocation %ld%s: %s\n%s", count, is_for_good ? " and all later" : "", flaw,
                    seen.err);
    effects_free(&seen);
    return !flaw;
}

/* Fails the command's allocations in turn, and prints the command and then any flaws. It ends with
 * a run in which nothing fails, so that a trace is left for the next command. */
static void fail_each_allocation(const char **words, int code, flaw_finder *find_flaw)
{
    for (const char **word = words; *word; word++)
        print_error("%s%c", *word, word[1] ? ' ' : '\n');
    long before = allocations_made();
    effects right = run(words);
    long total = allocations_made() - before;
    if (right.code != code)
        fail_msg("%s exits %d\n%s", words[0], right.code, right.err);
    long stride = getenv("VETBOX_STRESS") ? 1 : total / SAMPLED_FAILURES + 1;
    long flaws = 0;
    for (long count = total - 1; count >= 0; count -= stride)
        flaws += !copes(words, find_flaw, &right, count, false) +
                 !copes(words, find_flaw, &right, count, true);
    assert_int_equal(flaws, 0);
    effects_free(&right);
    right = run(words);
    effects_free(&right);
}

static void add_baseline(const char **words, const char *baseline)
{
    while (*words)
        words++;
    words[0] = baseline ? "--baseline" : NULL;
    words[1] = baseline;
}

static void validating_tracing_and_replaying(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        const char *validate[MOST_WORDS] = {
            "validate", jobs[i].document, "--format", report_formats[i % COUNT_OF(report_formats)],
            "--policy", jobs[i].policy,   "--trace",  scratch_path(),
            "--as-of",  "2027-01-10"};
        const char *replay[MOST_WORDS] = {
            "replay",   scratch_path(), "--format",   replay_formats[i % COUNT_OF(replay_formats)],
            "--policy", jobs[i].policy, "--document", jobs[i].document,
            "--as-of",  "2027-01-10"};
        add_baseline(validate, jobs[i].baseline);
        add_baseline(replay, jobs[i].baseline);
        fail_each_allocation(validate, jobs[i].code, flaw_in_result);
        fail_each_allocation(replay, 0, flaw_in_result);
    }
}

static void every_report_of_a_batch(void **state)
{
    (void)state;
    const char *const batches[][3] = {
        {"builtin:schedule", "examples/schedule_bad.json", "examples/schedule_good.json"},
        {"builtin:budget", "examples/budget_bad.csv", "examples/budget_good.json"},
        {"builtin:safety_audit", "examples/safety_bad.json", "examples/safety_good.json"},
    };
    for (size_t i = 0; i < COUNT_OF(report_formats); i++)
        for (size_t j = 0; j < COUNT_OF(batches); j++)
            fail_each_allocation((const char *[]){"validate", "--format", report_formats[i],
                                                  "--policy", batches[j][0], batches[j][1],
                                                  batches[j][2], NULL},
                                 1, flaw_in_result);
}

/* The folder has offenders, a file that is left out, and more errors than get an annotation. */
static void every_report_of_a_folder(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(report_formats); i++)
        fail_each_allocation((const char *[]){"validate", "--format", report_formats[i], "--policy",
                                              "builtin:schedule_review", "--baseline",
                                              "examples/schedule_good.xer", "tests/unit/folder",
                                              "examples/schedule_update.xer", NULL},
                             1, flaw_in_result);
}

/* Memory that runs out while damage is judged must not count as a catch. */
static void probing_a_tree_and_a_sheet(void **state)
{
    (void)state;
    const char *const documents[][2] = {
        {"json", "{\"items\": [{\"description\": \"Crane\", \"rate\": null, \"amount\": 5}], "
                 "\"total\": 5}"},
        {"csv", "Description,Qty,Rate,Amount,Tax\nCrane,,,5,1\nTotal,,,5,1\n"},
    };
    for (size_t i = 0; i < COUNT_OF(documents); i++) {
        standard_input = documents[i][1];
        fail_each_allocation((const char *[]){"probe", "-", "--input-format", documents[i][0],
                                              "--policy", "builtin:estimate", NULL},
                             1, flaw_in_result);
    }
    standard_input = "";
}

static void recomputing_and_comparing(void **state)
{
    (void)state;
    const char *const flags[] = {"--all", "--json"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        fail_each_allocation(
            (const char *[]){"schedule", "examples/schedule_bad.xer", flags[i], NULL}, 1,
            flaw_in_result);
        fail_each_allocation((const char *[]){"compare", "examples/schedule_good.xer",
                                              "examples/schedule_update.xer", flags[i], NULL},
                             0, flaw_in_result);
    }
    fail_each_allocation((const char *[]){"compare", "examples/schedule_good.xer",
                                          "examples/schedule_update.xer", "--format", "html", NULL},
                         0, flaw_in_result);
}

static void briefing_filling_and_feedback_on_a_wrong_shape(void **state)
{
    (void)state;
    const char *const policies[] = {"builtin:schedule_draft", "builtin:budget",
                                    INPUTS "checks.toml"};
    const char *const formats[] = {"text", "schema", "strict-schema"};
    for (size_t i = 0; i < COUNT_OF(policies); i++)
        for (size_t j = 0; j < COUNT_OF(formats); j++)
            fail_each_allocation(
                (const char *[]){"brief", policies[i], "--format", formats[j], NULL}, 0,
                flaw_in_result);
    fail_each_allocation(
        (const char *[]){"schedule", "examples/schedule_draft_bad.json", "--fill", NULL}, 0,
        flaw_in_result);
    fail_each_allocation((const char *[]){"validate", "examples/schedule_good.json", "--policy",
                                          "builtin:schedule_draft", "--format", "feedback", NULL},
                         1, flaw_in_result);
}

static void drafting_a_policy_from_a_workbook(void **state)
{
    (void)state;
    fail_each_allocation(
        (const char *[]){"init", "--from", "examples/tender.xlsx", "--output", "-", NULL}, 0,
        flaw_in_result);
}

static void converting_explaining_and_testing(void **state)
{
    (void)state;
    const char *const lines[][MOST_WORDS] = {
        {"convert", "examples/budget_good.csv", "--policy", "builtin:budget"},
        {"convert", INPUTS "budget.xlsx", "--policy", "builtin:budget"},
        {"convert", "examples/code_change_bad.diff"},
        {"convert", "fuzz/seeds/dialects.junit.xml"},
        {"convert", "examples/estimate_good.csv", "--policy", "builtin:estimate", "--column",
         "description=B"},
        {"explain", "fuzz/seeds/parents.toml"},
        {"test", "builtin:task_plan"},
        {"generate", "man"},
        {"generate", "zsh"},
        {"compare", "examples/schedule_good.json", "examples/schedule_bad.json", "--policy",
         "builtin:schedule"},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        fail_each_allocation((const char **)lines[i], 0, flaw_in_result);
}

static void several_parents_and_a_reference(void **state)
{
    (void)state;
    const char *reference = "agreed=examples/estimate_good.csv";
    const char *policy = "fuzz/seeds/parents.toml";
    fail_each_allocation((const char *[]){"validate", "examples/estimate_draft_good.json",
                                          "--policy", policy, "--ref", reference, "--trace",
                                          scratch_path(), NULL},
                         1, flaw_in_result);
    fail_each_allocation((const char *[]){"replay", scratch_path(), "--ref", reference, NULL}, 0,
                         flaw_in_result);
}

/* The trace has enough bytes and findings to be sealed, and then read, on a second thread. */
static void a_long_trace(void **state)
{
    (void)state;
    enum { LENGTH = 600 << 10, TASKS = 3000 };
    static char document[LENGTH + 1];
    char *end = stpcpy(document, "{\"tasks\": [0");
    for (int i = 1; i < TASKS; i++)
        end = stpcpy(end, ",0");
    snprintf(end, (size_t)(document + sizeof document - end), "]}%*s", LENGTH, "");
    standard_input = document;
    fail_each_allocation((const char *[]){"validate", "-", "--policy", "builtin:schedule", "--jobs",
                                          "2", "--trace", scratch_path(), NULL},
                         1, flaw_in_result);
    standard_input = "";
    fail_each_allocation((const char *[]){"replay", scratch_path(), NULL}, 0, flaw_in_result);
}

/* Without a trace, the file is read in pieces that threads share. Blanks make it long. */
static void a_stream_of_json_lines(void **state)
{
    (void)state;
    FILE *lines = fopen(scratch_path(), "w");
    if (!lines)
        abort();
    for (int i = 0; i < 6; i++)
        fprintf(lines, "{\"project\": \"p\", \"tasks\": [{\"id\": %d}]}%40000s\n", i, "");
    fclose(lines);
    const char *const threads[] = {"1", "2"};
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        fail_each_allocation((const char *[]){"validate", scratch_path(), "--jobs", threads[i],
                                              "--policy", "builtin:schedule", NULL},
                             1, flaw_in_result);
}

static void a_hook_never_lets_a_refused_tool_go_ahead(void **state)
{
    (void)state;
    const char *const calls[] = {
        "\"Write\",\"tool_input\":{\"file_path\":\"/etc/x\"}",
        "\"Glob\",\"tool_input\":{\"pattern\":\"/etc/*\"}",
        "\"Bash\",\"tool_input\":{\"command\":\"cat /usr/x {a,/etc/passwd}\"}",
        "\"apply_patch\",\"tool_input\":{\"command\":\"*** Delete File: /etc/x\"}",
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        static char event[256];
        snprintf(event, sizeof event,
                 "{\"hook_event_name\":\"PreToolUse\",\"cwd\":\"/\",\"tool_name\":%s}", calls[i]);
        standard_input = event;
        fail_each_allocation(
            (const char *[]){"hook", "--config", "examples/two_agents.toml", "backend", NULL}, 2,
            flaw_in_refusal);
    }
}

static void an_mcp_server(void **state)
{
    (void)state;
    standard_input =
        "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/list\"}\n"
        "{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"tools/call\",\"params\":{\"name\":\"validate\","
        "\"arguments\":{\"policy\":\"builtin:budget\",\"path\":\"examples/budget_bad.json\"}}}\n"
        "{\"jsonrpc\":\"2.0\",\"id\":3,\"method\":\"tools/call\",\"params\":{\"name\":\"explain\","
        "\"arguments\":{\"policy\":\"builtin:budget\"}}}\n";
    fail_each_allocation((const char *[]){"mcp", NULL}, 0, flaw_in_replies);
}

static void the_other_tools_of_mcp(void **state)
{
    (void)state;
    const char *const calls[][2] = {
        {"brief", "\"policy\":\"builtin:budget\""},
        {"check", "\"command\":\"cat {a,/etc/shadow}\""},
        {"probe", "\"policy\":\"builtin:task_plan\",\"path\":\"examples/task_plan_good.json\""},
        {"schedule", "\"path\":\"examples/schedule_bad.xer\""},
        {"schedule", "\"path\":\"examples/schedule_draft_bad.json\",\"fill\":true"},
        {"compare",
         "\"path\":\"examples/schedule_update.xer\",\"baseline\":\"examples/schedule_good.xer\""},
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        static char request[512];
        snprintf(request, sizeof request,
                 "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{"
                 "\"name\":\"%s\",\"arguments\":{%s}}}\n",
                 calls[i][0], calls[i][1]);
        standard_input = request;
        fail_each_allocation(
            (const char *[]){"mcp", "--config", "examples/two_agents.toml", "backend", NULL}, 0,
            flaw_in_replies);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(validating_tracing_and_replaying),
        TEST(every_report_of_a_batch),
        TEST(every_report_of_a_folder),
        TEST(probing_a_tree_and_a_sheet),
        TEST(recomputing_and_comparing),
        TEST(briefing_filling_and_feedback_on_a_wrong_shape),
        TEST(drafting_a_policy_from_a_workbook),
        TEST(converting_explaining_and_testing),
        TEST(several_parents_and_a_reference),
        TEST(a_long_trace),
        TEST(a_stream_of_json_lines),
        TEST(a_hook_never_lets_a_refused_tool_go_ahead),
        TEST(an_mcp_server),
        TEST(the_other_tools_of_mcp),
    };
    cmocka_set_test_filter(getenv("VETBOX_TESTS"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
