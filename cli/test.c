/* `vetbox test`: runs the [[test]] tables of policies. */
#include "command.h"

#include "arguments.h"
#include "gate/validate/policy_test.h"

enum { STRICT, AS_OF };

static const option_spec options[] = {
    [STRICT] = {"--strict", .help = "exit 1 if no test has seen some rule fail"},
    [AS_OF] = {"--as-of", "DATE", .help = "the date for tests that give none of their own"},
    {0},
};

static void add_result(buffer *out, const policy_test *test, outcome result, const char *reasons)
{
    static const char *const labels[] = {
        [OUTCOME_ERROR] = "ERROR", [OUTCOME_NOT_OK] = "FAIL", [OUTCOME_OK] = "PASS"};
    buffer_printf(out, "%s ", labels[result]);
    text_add_escaped(out, test->name);
    buffer_add_byte(out, '\n');
    for (const char *end; (end = strchr(reasons, '\n')); reasons = end + 1)
        buffer_printf(out, "     %.*s\n", (int)(end - reasons), reasons);
}

/* A policy changes the results of the one that it extends on purpose. So an inherited test is not
 * judged, and only shows which rules can still fail. */
static void run_tests(test_run *tests, size_t *tally, buffer *out)
{
    const policy *rules = &tests->loaded->rules;
    for (size_t i = 0; i < rules->test_count; i++) {
        buffer reasons = {0};
        outcome result = test_run_one(tests, &rules->tests[i], &reasons);
        if (!rules->tests[i].is_inherited) {
            add_result(out, &rules->tests[i], result, buffer_string(&reasons));
            tally[result]++;
        }
        buffer_free(&reasons);
    }
}

static size_t list_untested(const test_run *tests, buffer *out)
{
    const policy *rules = &tests->loaded->rules;
    size_t count = 0;
    for (size_t i = 0; i < rules->rule_count; i++) {
        if (test_run_saw_fail(tests, rules->rules[i].id))
            continue;
        buffer_add_string(out, count++ ? ", " : "no test has seen these rules fail: ");
        text_add_escaped(out, rules->rules[i].id);
    }
    buffer_add_string(out, count ? "\n" : "");
    return count;
}

static exit_code test_loaded(test_run *tests, bool is_strict, console *io)
{
    buffer *out = &io->out.pending;
    size_t tally[OUTCOME_OK + 1] = {0};
    run_tests(tests, tally, out);
    size_t untested = list_untested(tests, out);
    buffer_printf(out, "tests: %zu  (%zu passed, %zu failed, %zu errors)\n",
                  tally[OUTCOME_OK] + tally[OUTCOME_NOT_OK] + tally[OUTCOME_ERROR],
                  tally[OUTCOME_OK], tally[OUTCOME_NOT_OK], tally[OUTCOME_ERROR]);
    if (tally[OUTCOME_ERROR])
        return console_error(io, "%s: %zu of its tests could not be run",
                             input_label(&tests->loaded->source), tally[OUTCOME_ERROR]);
    return tally[OUTCOME_NOT_OK] || (is_strict && untested) ? EXIT_FAIL : EXIT_PASS;
}

static exit_code test_policy(const char *path, moment as_of, bool is_strict, console *io)
{
    loaded_policy loaded;
    test_run tests = {.loaded = &loaded, .as_of = as_of, .known = io->known};
    exit_code code = loaded_policy_start(&loaded, policy_input(path), io->known)
                         ? test_loaded(&tests, is_strict, io)
                         : console_fault(io, input_label(&loaded.source), &loaded.error);
    test_run_free(&tests);
    loaded_policy_free(&loaded);
    return code;
}

static exit_code run(const arguments *given, console *io)
{
    moment as_of;
    fault error;
    if (!arguments_read_as_of(given->options[AS_OF], &as_of, &error))
        return console_fault(io, NULL, &error);
    exit_code worst = EXIT_PASS;
    for (size_t i = 0; i < given->operand_count; i++) {
        if (given->operand_count > 1) {
            buffer_add_string(&io->out.pending, "policy: ");
            text_add_escaped(&io->out.pending, span_of(given->operands[i]));
            buffer_add_byte(&io->out.pending, '\n');
        }
        exit_code code = test_policy(given->operands[i], as_of, given->options[STRICT], io);
        worst = code > worst ? code : worst;
        console_flush(io);
    }
    return worst;
}

const command test_command = {
    .name = "test",
    .summary = "run the tests that a policy holds",
    .operand = "POLICY",
    .takes_many = true,
    .options = options,
    .details =
        "Runs each policy's [[test]] tables, and lists the rules that no test has seen fail.\n"
        "Exits 0 if all pass, 1 if one fails, and 2 if a policy or a test's file cannot be\n"
        "read.",
    .example = "vetbox test builtin:schedule --strict",
    .run = run,
};
