/* The deepest input that the limits allow, through the public functions, on a stack of exactly the
 * size that the library states. Each case prints what it used. */
#include "harness.h"
#include "small_stack.h"

#include "base/buffer.h"
#include "base/limits.h"
#include "vetbox.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADING "[policy]\nname = 'deep'\ndomain = 'deep'\n"
#define RULE "[[rule]]\nid = 'R'\nseverity = 'fail'\n"

/* What PCRE2 allows: groups inside one another, and groups that one lookbehind leads through. */
enum { PATTERN_DEPTH = 249, LOOKBEHIND_GROUPS = 990 };

/* What Linux allows of links in one path. */
enum { MOST_LINKS = 40 };

/* Texts are built in pieces, and all are freed together after each test. */
static buffer texts[256];
static size_t text_count;

static buffer *new_text(void)
{
    if (text_count == COUNT_OF(texts))
        abort();
    return &texts[text_count++];
}

static const char *PRINTF_LIKE(1) joined(const char *format, ...)
{
    buffer *out = new_text();
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(out, format, arguments);
    va_end(arguments);
    return buffer_string(out);
}

static const char *nested(size_t levels, const char *opener, const char *core, const char *closer)
{
    buffer *out = new_text();
    for (size_t i = 0; i < levels; i++)
        buffer_add_string(out, opener);
    buffer_add_string(out, core);
    for (size_t i = 0; i < levels; i++)
        buffer_add_string(out, closer);
    return buffer_string(out);
}

static const char *repeated(size_t times, const char *piece)
{
    return nested(times, piece, "", "");
}

static const char *deepest_list(void)
{
    return nested(LIMIT_DEPTH, "[", "1", "]");
}

static const char *deepest_object(void)
{
    return nested(LIMIT_DEPTH, "{\"a\":", "1", "}");
}

static int tear_down(void **state)
{
    while (text_count)
        buffer_free(&texts[--text_count]);
    return harness_tear_down(state);
}

static void print_use(const char *title, size_t used)
{
    if (!is_sanitized)
        print_message("%5zu KiB  %s\n", used / 1024, title);
}

/* A fifth of the stated size must stay unused, as a margin for other compilers and processors. */
static void run_within_bound(const char *title, void (*work)(void *context), void *context)
{
    size_t used = run_on_stack((size_t)VETBOX_STACK_BYTES, work, context);
    print_use(title, used);
    assert_true(used <= (size_t)VETBOX_STACK_BYTES / 5 * 4);
}

/* The gate */

typedef struct {
    const char *policy, *document_name, *document;
    vetbox_verdict verdict;
    vetbox_replay_status replayed;
    vetbox_error complaint; /* why the policy did not load, or the first finding that is not ok */
} judgement;

static void keep_first_complaint(judgement *job, const vetbox_report *report)
{
    const vetbox_finding *finding = vetbox_report_get_finding(report, 0);
    for (size_t i = 1; finding && finding->outcome == VETBOX_OUTCOME_OK; i++)
        finding = vetbox_report_get_finding(report, i);
    if (finding)
        snprintf(job->complaint.message, sizeof job->complaint.message, "%s", finding->message);
}

/* A brief walks the same rules and schemas as a judgement does. */
static void write_briefs(const vetbox_policy *policy)
{
    const char *const formats[] = {"text", "schema", "strict-schema"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        vetbox_bytes brief = {0};
        vetbox_policy_brief(policy, formats[i], &brief, NULL);
        vetbox_bytes_free(&brief);
    }
}

static void validate(void *context)
{
    judgement *job = context;
    vetbox_policy *policy =
        vetbox_policy_parse("p.toml", job->policy, strlen(job->policy), NULL, &job->complaint);
    if (!policy)
        return;
    vetbox_report *report = vetbox_text_validate(policy, job->document_name, job->document,
                                                 strlen(job->document), NULL, &job->complaint);
    job->verdict = vetbox_report_get_verdict(report);
    keep_first_complaint(job, report);
    vetbox_report_write_trace(report, scratch_path(), NULL, &job->complaint);
    vetbox_report_free(report);
    write_briefs(policy);
    vetbox_policy_free(policy);
}

static void validate_and_replay(void *context)
{
    judgement *job = context;
    validate(job);
    vetbox_replay *replay = vetbox_trace_replay(scratch_path(), NULL, NULL, NULL);
    job->replayed = vetbox_replay_get_status(replay);
    vetbox_replay_free(replay);
}

static void assert_holds(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("'%s' is not in '%s'", part, text);
}

static void expect(const char *title, judgement job, vetbox_verdict verdict, const char *complaint)
{
    run_within_bound(title, validate_and_replay, &job);
    if (verdict == VETBOX_VERDICT_PASS)
        assert_string_equal(job.complaint.message, "");
    assert_holds(job.complaint.message, complaint);
    assert_int_equal(job.verdict, verdict);
    assert_int_equal(job.replayed, VETBOX_REPLAY_REPRODUCED);
}

static void expect_refused_policy(const char *title, judgement job, const char *complaint)
{
    run_within_bound(title, validate, &job);
    assert_holds(job.complaint.message, complaint);
    assert_int_equal(job.verdict, VETBOX_VERDICT_ERROR);
}

static judgement by_rule(const char *check, const char *params, const char *document)
{
    return (judgement){
        .policy = joined(HEADING RULE "check = '%s'\nparams = {%s}\n", check, params),
        .document_name = "d.json",
        .document = document,
    };
}

static judgement by_schema(const char *schema, const char *document)
{
    return by_rule("schema", joined("schema = '%s'", schema), document);
}

static judgement by_expression(const char *expression, const char *document)
{
    return by_rule("expr", joined("expr = '%s'", expression), document);
}

static void expect_read(const char *name, const char *document)
{
    judgement job = by_expression("self == self", document);
    job.document_name = name;
    expect(name, job, VETBOX_VERDICT_PASS, "");
}

static void the_deepest_documents_are_read_and_compared(void **state)
{
    (void)state;
    expect("shape",
           (judgement){.policy = HEADING "[shape.document]\nb = 'text'\n" RULE
                                         "check = 'expr'\nparams.expr = 'true'\n",
                       "d.json",
                       deepest_object()},
           VETBOX_VERDICT_FAIL, "");
    expect_read("lists.json", deepest_list());
    expect_read("objects.json", deepest_object());
    expect_read("objects.yaml", deepest_object());
    expect_read("merges.yaml", nested(LIMIT_DEPTH - 1, "{<<: ", "{a: 1}", "}"));
    expect_read("inline.toml", joined("a = %s", nested(LIMIT_DEPTH - 1, "{a = ", "1", "}")));
    expect_read("dotted.toml", joined("%sa = 1", repeated(LIMIT_DEPTH - 1, "a.")));

    judgement job = by_expression(
        "true", joined("<Project xmlns='http://schemas.microsoft.com/project'>%s</Project>",
                       nested(LIMIT_DEPTH, "<a>", "", "</a>")));
    job.document_name = "d.xml";
    expect("elements.xml", job, VETBOX_VERDICT_ERROR, "limit of 256");
}

/* Each level of the document passes through `levels` of the keyword, and is compared whole. */
static const char *recursive_schema(size_t levels, const char *opener, const char *closer)
{
    const char *core = "{\"type\":[\"array\",\"object\"],\"not\":{\"const\":[]},"
                       "\"contains\":{\"$ref\":\"#\"},\"additionalProperties\":{\"$ref\":\"#\"}}";
    return nested(levels, opener, core, closer);
}

static void expect_schema_limit(const char *keyword, const char *opener, const char *closer)
{
    const char *schema =
        recursive_schema(120, joined("{\"unevaluatedProperties\":true,\"%s\":%s", keyword, opener),
                         joined("%s}", closer));
    expect(keyword, by_schema(schema, deepest_object()), VETBOX_VERDICT_ERROR, "limit of 2048");
}

static void schemas_apply_inside_one_another_up_to_their_limit(void **state)
{
    (void)state;
    expect_schema_limit("allOf", "[", "]");
    expect_schema_limit("anyOf", "[", "]");
    expect_schema_limit("oneOf", "[", "]");
    expect_schema_limit("if", "", "");
    expect_schema_limit("not", "", "");
    expect_schema_limit("dependentSchemas", "{\"a\":", "}");
}

static void a_violation_is_told_from_the_deepest_schema(void **state)
{
    (void)state;
    const char *schema = recursive_schema(120, "{\"unevaluatedProperties\":true,\"anyOf\":[", "]}");
    expect("a violation under anyOf", by_schema(schema, nested(15, "{\"a\":", "1", "}")),
           VETBOX_VERDICT_FAIL, "1 is not of type");
}

static const char *chain_of_references(size_t links, const char *last)
{
    buffer *out = new_text();
    buffer_add_string(out, "{\"$ref\":\"#/$defs/0\",\"$defs\":{");
    for (size_t i = 0; i < links; i++)
        buffer_printf(out, "\"%zu\":{\"$ref\":\"#/$defs/%zu\"},", i, i + 1);
    buffer_printf(out, "\"%zu\":%s}}", links, last);
    return buffer_string(out);
}

static void references_chain_up_to_their_limit(void **state)
{
    (void)state;
    const char *last = joined("{\"const\":%s}", nested(LIMIT_DEPTH - 3, "[", "2", "]"));
    expect("the longest chain of $ref",
           by_schema(chain_of_references(LIMIT_SCHEMA_DEPTH - 2, last), deepest_list()),
           VETBOX_VERDICT_FAIL, "is not [[[");
    expect_refused_policy("too long a chain of $ref",
                          by_schema(chain_of_references(LIMIT_SCHEMA_DEPTH, "true"), "1"),
                          "limit of 2048");
}

/* PCRE2 recurses to compile groups, and to find the length of a lookbehind. */
static const char *deepest_groups(void)
{
    return nested(PATTERN_DEPTH, "(", "a", ")");
}

static const char *longest_lookbehind(void)
{
    buffer *out = new_text();
    buffer_add_string(out, "a(?<=(?1))|");
    for (int group = 1; group < LOOKBEHIND_GROUPS; group++)
        buffer_printf(out, "((?%d))", group + 1);
    buffer_add_string(out, "(a)");
    return buffer_string(out);
}

static void a_pattern_compiles_inside_the_deepest_schema(void **state)
{
    (void)state;
    const char *core = joined("{\"pattern\":\"%s\"}", deepest_groups());
    expect("a pattern in a schema",
           by_schema(nested(LIMIT_DEPTH - 2, "{\"not\":", core, "}"), "\"a\""), VETBOX_VERDICT_PASS,
           "");
}

/* The innermost operation compiles a pattern that comes from the document. */
static void expect_evaluated(size_t levels, const char *opener, const char *closer)
{
    const char *document =
        joined("{\"groups\": \"%s\", \"behind\": \"%s\"}", deepest_groups(), longest_lookbehind());
    const char *core = "(\"a\".matches(self.groups) && \"a\".matches(self.behind) ? 0 : 1)";
    expect(joined("%s%s", opener, closer),
           by_expression(joined("%s == null", nested(levels, opener, core, closer)), document),
           VETBOX_VERDICT_FAIL, opener);
}

static void the_deepest_expressions_are_evaluated_and_explained(void **state)
{
    (void)state;
    enum { LEVELS = LIMIT_EXPR_DEPTH - 8 };
    expect_evaluated(LEVELS, "0 + (", ")");
    expect_evaluated(LEVELS, "abs(", ")");
    expect_evaluated(LEVELS, "[0][", "]");
    expect_evaluated(LEVELS, "{0: ", "}");
    expect_evaluated(LEVELS, "self.?absent.orValue(", ")");
    expect_evaluated(LEVELS / 2, "[", "].map(x, x)");
    expect_evaluated(LEVELS / 2, "(", " in [0, true])");
}

/* The parser descends through every tightness of operator before it can count the height. */
static void too_deep_an_expression_is_refused(void **state)
{
    (void)state;
    const char *core = joined("\"a\".matches(\"%s\")", longest_lookbehind());
    const char *expression =
        nested(LIMIT_EXPR_DEPTH - 1, "1 || 1 && 1 == 1 + 1 * self.abs(", core, ")");
    expect_refused_policy("every operator at every level", by_expression(expression, "1"),
                          "abs takes 0 arguments");
    expect_refused_policy("brackets", by_expression(nested(10000, "(", "1", ")"), "1"),
                          "limit of 256");
}

/* Each map() wraps what the last one built, so the value is far deeper than the expression. */
static const char *built_by_wrapping(const char *core)
{
    const char *wrap = joined(".map(x, %s)", nested(60, "[{0: ", "x", "}]"));
    return joined("[%s]%s", core, repeated(120, wrap));
}

static void values_of_any_depth_are_compared(void **state)
{
    (void)state;
    const char *one = built_by_wrapping("1");
    expect("equal built values", by_expression(joined("%s == %s", one, one), "1"),
           VETBOX_VERDICT_PASS, "");
    expect("unequal built values",
           by_expression(joined("%s != %s", one, built_by_wrapping("2")), "1"), VETBOX_VERDICT_PASS,
           "");
}

static void a_schema_applies_under_the_longest_scope(void **state)
{
    (void)state;
    const char *schema = recursive_schema(120, "{\"unevaluatedProperties\":true,\"oneOf\":[", "]}");
    const char *params =
        joined("scope = '%sa', schema = '%s'", repeated(LIMIT_DEPTH - 20, "*."), schema);
    expect("a scope and a schema", by_rule("schema", params, deepest_object()),
           VETBOX_VERDICT_ERROR, "limit of 2048");
}

/* With little more than the levels of its document, a schema fits the 128 KiB of a musl thread. */
static void an_everyday_recursive_schema_needs_little(void **state)
{
    (void)state;
    judgement job =
        by_schema("{\"type\":[\"object\",\"integer\"],\"properties\":{\"a\":{\"$ref\":\"#\"}}}",
                  nested(120, "{\"a\":", "1", "}"));
    print_use("120 levels", run_on_stack(128 << 10, validate, &job));
    assert_int_equal(job.verdict, VETBOX_VERDICT_PASS);
}

/* Files, which are made in the test's own folder. */

static const char *in_folder(const char *name)
{
    static char path[PATH_MAX];
    const char *trace = scratch_path();
    snprintf(path, sizeof path, "%.*s/%s", (int)(strrchr(trace, '/') - trace), trace, name);
    return path;
}

static void write_file(const char *name, const char *contents)
{
    FILE *file = fopen(in_folder(name), "w");
    bool is_written = file && fputs(contents, file) >= 0;
    assert_true(file && fclose(file) == 0 && is_written);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind;
    return place->level ? remove(path) : 0;
}

static int remove_files(void **state)
{
    return nftw(in_folder(""), remove_entry, 16, FTW_DEPTH | FTW_PHYS) | tear_down(state);
}

static void load_and_validate(void *context)
{
    judgement *job = context;
    vetbox_policy *policy = vetbox_policy_load(job->policy, NULL, &job->complaint);
    vetbox_report *report = vetbox_text_validate(policy, "d.json", "1", 1, NULL, NULL);
    job->verdict = vetbox_report_get_verdict(report);
    vetbox_report_free(report);
    vetbox_policy_free(policy);
}

static void the_longest_line_of_policies_is_inherited(void **state)
{
    (void)state;
    const char *vars = joined("[vars]\na = %s\n", nested(LIMIT_DEPTH - 2, "{a = ", "1", "}"));
    write_file("0.toml", joined("%s%s", by_expression("vars.a == vars.a", "").policy, vars));
    for (int i = 1; i <= LIMIT_PARENT_POLICIES; i++)
        write_file(joined("%d.toml", i), joined(HEADING "extends = '%d.toml'\n%s", i - 1, vars));
    judgement job = {.policy = in_folder(joined("%d.toml", LIMIT_PARENT_POLICIES))};
    run_within_bound("extends", load_and_validate, &job);
    assert_string_equal(job.complaint.message, "");
    assert_int_equal(job.verdict, VETBOX_VERDICT_PASS);
}

/* The zones. These lines are only judged. */

typedef struct {
    const char *config, *line;
    vetbox_decision answer;
} question;

static void ask(void *context)
{
    question *asked = context;
    vetbox_sandbox *zones = vetbox_sandbox_load(asked->config, NULL);
    vetbox_sandbox_check_command(zones, "agent", asked->line, &asked->answer);
    vetbox_sandbox_free(zones);
}

static void expect_refused_line(const char *title, const char *line, const char *reason)
{
    question asked = {.config = joined("%s", in_folder("vetbox.toml")), .line = line};
    run_within_bound(title, ask, &asked);
    assert_holds(asked.answer.reason, reason);
    assert_false(asked.answer.allowed);
}

static void make_project(void)
{
    write_file("vetbox.toml", "[agents.agent]\npath = 'work'\n");
    assert_int_equal(mkdir(in_folder("work"), 0700), 0);
}

/* `folder`/0 leads through as many links as a path may, and ends outside the agent's territory. */
static void make_chain_of_links(const char *folder)
{
    for (int i = 0; i < MOST_LINKS; i++) {
        char target[16];
        snprintf(target, sizeof target, i + 1 < MOST_LINKS ? "%d" : "../outside", i + 1);
        assert_int_equal(symlink(target, in_folder(joined("%s/%d", folder, i))), 0);
    }
}

/* Each function nests as deep as a line may, and calls the next from its innermost level. */
static const char *deepest_calls(const char *opener, const char *closer, const char *last)
{
    buffer *out = new_text();
    for (int i = 0; i < LIMIT_COMMAND_DEPTH; i++) {
        const char *core = i ? joined("f%d", i - 1) : last;
        buffer_printf(out, "f%d() { %s\n}\n", i,
                      nested(LIMIT_SHELL_DEPTH - 1, opener, core, closer));
    }
    buffer_add_string(
        out, nested(LIMIT_SHELL_DEPTH, opener, joined("f%d", LIMIT_COMMAND_DEPTH - 1), closer));
    return buffer_string(out);
}

static void the_deepest_shell_lines_are_judged(void **state)
{
    (void)state;
    make_project();
    make_chain_of_links("work");
    const char *last = joined("echo %s >0", nested(LIMIT_SHELL_DEPTH, "{a,", "b", "}"));
    expect_refused_line("substitutions", deepest_calls(": | coproc : <<<$( ", " ) &", last),
                        "Not in agent territory");
    expect_refused_line("redirections", deepest_calls(": | coproc : < <( ", " ) &", last),
                        "Not in agent territory");
    expect_refused_line("branches", deepest_calls(": | coproc if :; then ", "\nfi &", last),
                        "Not in agent territory");
}

/* Git keeps a submodule's folder inside its parent's, so only the length of a path ends this. */
static void the_deepest_submodules_are_frozen(void **state)
{
    (void)state;
    make_project();
    buffer *folder = new_text();
    buffer_add_string(folder, "work/.git");
    while (strlen(in_folder(buffer_string(folder))) < PATH_MAX - 64) {
        assert_int_equal(mkdir(in_folder(buffer_string(folder)), 0700), 0);
        size_t length = folder->length;
        buffer_add_string(folder, "/HEAD");
        write_file(buffer_string(folder), "");
        folder->length = length;
        buffer_add_string(folder, "/modules");
        assert_int_equal(mkdir(in_folder(buffer_string(folder)), 0700), 0);
        buffer_add_string(folder, "/a");
    }
    folder->length -= strlen("/modules/a");
    expect_refused_line("submodules", joined("echo >%s/hooks/x", in_folder(buffer_string(folder))),
                        "Git would run this");
}

#define DEEP_TEST(function) cmocka_unit_test_setup_teardown(function, harness_set_up, remove_files)

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEEP_TEST(the_deepest_documents_are_read_and_compared),
        DEEP_TEST(schemas_apply_inside_one_another_up_to_their_limit),
        DEEP_TEST(a_violation_is_told_from_the_deepest_schema),
        DEEP_TEST(references_chain_up_to_their_limit),
        DEEP_TEST(a_pattern_compiles_inside_the_deepest_schema),
        DEEP_TEST(a_schema_applies_under_the_longest_scope),
        DEEP_TEST(the_deepest_expressions_are_evaluated_and_explained),
        DEEP_TEST(too_deep_an_expression_is_refused),
        DEEP_TEST(values_of_any_depth_are_compared),
        DEEP_TEST(the_longest_line_of_policies_is_inherited),
        DEEP_TEST(the_deepest_shell_lines_are_judged),
        DEEP_TEST(the_deepest_submodules_are_frozen),
        DEEP_TEST(an_everyday_recursive_schema_needs_little),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
