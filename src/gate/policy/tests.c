#include "gate/policy/tests.h"

#include "gate/policy/references.h"
#include "model/show.h"

static const char *const test_keys[] = {
    "name",  "document", "file",    "text",   "format", "baseline", "baseline_file",
    "as_of", "verdict",  "failing", "waived", "refs",   "vars",     NULL,
};

static bool read_file_name(settings_reader *in, const value *written, const char *key,
                           test_input *result)
{
    const value *given = value_get(written, span_of(key));
    span name = {0};
    if (!given || !settings_name(in, written, key, &name))
        return !given;
    result->file = attachment_name(settings_origin(in, given), name, in->pool, in->error);
    return result->file || settings_point_at(in, given);
}

static bool read_text(settings_reader *in, const value *written, test_input *document)
{
    const value *format = value_get(written, SPAN("format"));
    document->text = value_get(written, SPAN("text"));
    if (document->text && document->text->kind != VALUE_TEXT)
        return settings_wrong_type(in, "text", document->text, "text in quotes");
    if (format && !document->text)
        return settings_fail(in, format, "format goes with text; a file's name tells its own");
    if (value_is(format, VALUE_TEXT))
        document->format = input_format_named(value_span(format));
    return !format || document->format ||
           settings_fail(in, format, "unknown format %s", value_show(format).text);
}

static bool read_inputs(settings_reader *in, const value *written, policy_test *test)
{
    test_input *document = &test->document;
    document->tree = value_get(written, SPAN("document"));
    test->baseline.tree = value_get(written, SPAN("baseline"));
    if (!read_file_name(in, written, "file", document) || !read_text(in, written, document) ||
        !read_file_name(in, written, "baseline_file", &test->baseline))
        return false;
    if (!!document->tree + !!document->file + !!document->text != 1)
        return settings_fail(in, written, "give exactly one of document, file and text");
    if (value_is(document->tree, VALUE_TEXT))
        return settings_wrong_type(in, "document", document->tree,
                                   "a table or a list (see also file and text)");
    if (value_is(test->baseline.tree, VALUE_TEXT))
        return settings_wrong_type(in, "baseline", test->baseline.tree,
                                   "a table or a list (see also baseline_file)");
    return !test->baseline.tree || !test->baseline.file ||
           settings_fail(in, written, "give baseline or baseline_file, not both");
}

/* Reads a test's references. Each is the document itself, or the name of its file. */
static bool read_references(settings_reader *in, const value *written, const policy *rules,
                            policy_test *test)
{
    const value *given = value_get(written, SPAN("refs"));
    if (!value_is(given, VALUE_OBJECT))
        return !given || settings_wrong_type(in, "refs", given, "a table");
    test_input *inputs = arena_zeroed(in->pool, rules->reference_count, sizeof *inputs);
    test->references = inputs;
    for (size_t i = 0; inputs && i < value_length(given); i++) {
        const value *name = value_key_at(given, i);
        const policy_reference *declared = policy_find_reference(rules, value_span(name));
        if (!declared)
            return settings_fail(in, name, "the policy has no [refs.%s]",
                                 value_show_bare(name).text);
        test_input *each = &inputs[declared - rules->references];
        if (value_is_container(value_member_at(given, i)))
            each->tree = value_member_at(given, i);
        else if (!read_file_name(in, given, declared->name, each))
            return false;
    }
    return inputs || fault_out_of_memory(in->error);
}

static bool read_ids(settings_reader *in, const value *written, const char *key, const value **ids)
{
    *ids = value_get(written, span_of(key));
    if (!value_is(*ids, VALUE_LIST))
        return !*ids || settings_wrong_type(in, key, *ids, "a list of rule ids");
    for (size_t i = 0; i < value_length(*ids); i++)
        if (value_item(*ids, i)->kind != VALUE_TEXT)
            return settings_wrong_type(in, "a rule id", value_item(*ids, i), "text in quotes");
    return true;
}

static bool read_expectations(settings_reader *in, const value *written, policy_test *test)
{
    const char *const verdicts[] = {verdict_name(VERDICT_ERROR), verdict_name(VERDICT_FAIL),
                                    verdict_name(VERDICT_PASS), NULL};
    size_t chosen = VERDICT_NONE;
    if ((value_get(written, SPAN("verdict")) &&
         !settings_choice(in, written, "verdict", verdicts, &chosen)) ||
        !read_ids(in, written, "failing", &test->failing) ||
        !read_ids(in, written, "waived", &test->waived))
        return false;
    test->expected = (verdict)chosen;
    return test->expected != VERDICT_NONE || test->failing ||
           settings_fail(in, written, "it expects nothing; add verdict, failing or both");
}

static bool compile_test(settings_reader *in, const value *written, const policy *rules,
                         policy_test *test)
{
    test->is_inherited = *settings_origin(in, written) != '\0';
    test->vars = value_get(written, SPAN("vars"));
    if (test->vars && test->vars->kind != VALUE_OBJECT)
        return settings_wrong_type(in, "vars", test->vars, "a table");
    return settings_check_keys(in, "a test", written, test_keys) &&
           settings_name(in, written, "name", &test->name) && read_inputs(in, written, test) &&
           read_references(in, written, rules, test) &&
           settings_day(in, written, "as_of", &test->as_of) && read_expectations(in, written, test);
}

bool tests_compile(settings_reader *in, const value *root, policy *result)
{
    const value *list = value_get(root, SPAN("test"));
    if (!list)
        return true;
    policy_test *tests = arena_zeroed(in->pool, value_length(list), sizeof *tests);
    if (!tests)
        return fault_out_of_memory(in->error);
    for (size_t i = 0; i < value_length(list); i++)
        if (!compile_test(in, value_item(list, i), result, &tests[i]))
            return tests[i].name.length
                       ? fault_add_context(in->error, "test %s", text_quote(tests[i].name).text)
                       : fault_add_context(in->error, "test number %zu", i + 1);
    result->tests = tests;
    result->test_count = value_length(list);
    return true;
}
