#include "gate/validate/policy_test.h"

#include "formats/json_writer.h"
#include "gate/policy/evaluate.h"
#include "model/reading.h"
#include "model/show.h"

/* The first finding of a rule. */
typedef struct sighting {
    struct sighting *next;
    span rule_id;
    const char *example;
    bool is_expected;
} sighting;

typedef struct {
    hash_map by_id;
    sighting *first, *last;
} sighting_list;

/* A sink that notes which rules fail in one test, and which are waived. */
typedef struct {
    finding_sink sink;
    sighting_list failing, waived;
    buffer errors;
    size_t error_count;
    arena pool;
    bool is_out_of_memory;
} observer;

static bool note(observer *seen, sighting_list *list, const finding *item)
{
    const void **slot = hash_map_slot(&list->by_id, item->rule_id);
    if (!slot || *slot)
        return slot != NULL;
    sighting *added = arena_zeroed(&seen->pool, 1, sizeof *added);
    const char *id = arena_string(&seen->pool, item->rule_id);
    const char *example = arena_printf(&seen->pool, "%s: %s", text_show(item->path).text,
                                       text_show(item->message).text);
    if (!added || !id || !example)
        return false;
    *added = (sighting){.rule_id = {id, item->rule_id.length}, .example = example};
    *slot = *(list->last ? &list->last->next : &list->first) = added;
    list->last = added;
    return true;
}

static void note_error(observer *seen, const finding *item)
{
    seen->is_out_of_memory |= span_is(item->message, OUT_OF_MEMORY);
    if (seen->error_count++ >= LIMIT_SHOWN_OFFENDERS)
        return;
    if (item->rule_id.length)
        buffer_printf(&seen->errors,
                      "%s could not be evaluated at %s: ", text_show(item->rule_id).text,
                      text_show(item->path).text);
    else
        buffer_printf(&seen->errors,
                      "the %s cannot be read: ", input_role_name(item->source->role));
    text_add_escaped(&seen->errors, item->message);
    buffer_add_byte(&seen->errors, '\n');
}

/* What is said about a waiver, or about how a file was read, is no rule's failure. */
static bool is_mere_notice(const finding *item)
{
    return item->status == STATUS_WAIVER_EXPIRED || item->status == STATUS_WAIVER_UNUSED ||
           (item->severity == SEVERITY_INFO &&
            span_starts_with(item->rule_id, SPAN(NOTE_ID_PREFIX "-")));
}

static void observe(finding_sink *sink, const finding *item)
{
    observer *seen = (observer *)sink;
    if (item->result == OUTCOME_ERROR)
        note_error(seen, item);
    else if (!is_mere_notice(item))
        seen->is_out_of_memory |=
            !note(seen, item->status == STATUS_WAIVED ? &seen->waived : &seen->failing, item);
}

static bool remember(test_run *run, const sighting_list *list)
{
    if (!run->seen_failing.pool && !hash_map_init(&run->seen_failing, &run->pool, 0)) {
        run->seen_failing = (hash_map){0};
        return false;
    }
    for (const sighting *each = list->first; each; each = each->next) {
        const void **slot = hash_map_slot(&run->seen_failing, each->rule_id);
        if (!slot)
            return false;
        *slot = run;
    }
    return true;
}

static void compare_ids(const value *expected, sighting_list *found, const char *verb,
                        buffer *reasons)
{
    if (!expected)
        return;
    for (size_t i = 0; i < value_length(expected); i++) {
        const value *id = value_item(expected, i);
        sighting *match = (sighting *)hash_map_get(&found->by_id, value_span(id));
        if (match)
            match->is_expected = true;
        else
            buffer_printf(reasons, "%s was expected to %s\n", value_show_bare(id).text, verb);
    }
    for (const sighting *each = found->first; each; each = each->next)
        if (!each->is_expected)
            buffer_printf(reasons, "%s was not expected to %s, at %s\n",
                          text_show(each->rule_id).text, verb, each->example);
}

static void compare(const policy_test *test, verdict result, observer *seen, buffer *reasons)
{
    bool is_wrong =
        test->expected == VERDICT_NONE ? result == VERDICT_ERROR : result != test->expected;
    if (is_wrong && test->expected != VERDICT_NONE)
        buffer_printf(reasons, "the verdict should be '%s', but is '%s'\n",
                      verdict_name(test->expected), verdict_name(result));
    if (is_wrong)
        buffer_add(reasons, buffer_span(&seen->errors));
    if (is_wrong && !test->failing && seen->failing.first)
        buffer_printf(reasons, "%s fails at %s\n", text_show(seen->failing.first->rule_id).text,
                      seen->failing.first->example);
    compare_ids(test->failing, &seen->failing, "fail", reasons);
    compare_ids(test->waived, &seen->waived, "be waived", reasons);
}

static outcome give_up(buffer *reasons, const char *file, const char *reason)
{
    if (file)
        buffer_printf(reasons, "%s: ", text_show(span_of(file)).text);
    buffer_printf(reasons, "%s\n", reason);
    return OUTCOME_ERROR;
}

static outcome judge(test_run *run, const policy_test *test, submission work, buffer *reasons)
{
    observer seen = {.sink.take = observe};
    finding_stream stream = {0};
    stream_add_sink(&stream, &seen.sink);
    size_t before = reasons->length;
    bool ok = hash_map_init(&seen.failing.by_id, &seen.pool, 0) &&
              hash_map_init(&seen.waived.by_id, &seen.pool, 0);
    if (ok)
        compare(test, validate_into(&stream, run->loaded, work), &seen, reasons);
    ok = ok && remember(run, &seen.failing) && remember(run, &seen.waived) &&
         !seen.is_out_of_memory && !seen.errors.failed && !reasons->failed;
    stream_free(&stream);
    buffer_free(&seen.errors);
    arena_free(&seen.pool);
    if (!ok)
        return give_up(reasons, NULL, OUT_OF_MEMORY);
    return reasons->length == before ? OUTCOME_OK : OUTCOME_NOT_OK;
}

/* Makes an input of what a test gives, in a file or in the policy itself. The input has no path if
 * the test gives nothing. */
static input read_test_input(const test_run *run, input_role role, const test_input *given)
{
    if (given->file)
        return loaded_policy_read_beside(run->loaded, role, given->file);
    if (!given->tree && !given->text)
        return (input){0};
    buffer text = {0};
    if (given->tree)
        json_add_value(&text, given->tree);
    else
        buffer_add(&text, value_span(given->text));
    input result = input_from_buffer(role, span_of(input_role_name(role)), &text);
    result.format = given->format;
    return result;
}

/* Makes sure that the test has its files and its date, and then runs it. Otherwise a test that
 * expects an error would pass for the lack of one. */
static outcome check_and_judge(test_run *run, const policy_test *test, submission work,
                               buffer *reasons)
{
    fault error;
    if (!policy_is_ready(&run->loaded->rules, work.as_of, &error))
        return give_up(reasons, NULL, error.message);
    if (work.baseline && work.baseline->unreadable)
        return give_up(reasons, work.baseline->path, work.baseline->unreadable);
    for (const reference *each = work.references->each;
         each < work.references->each + work.references->count; each++)
        if (each->source.unreadable)
            return give_up(reasons, each->source.path, each->source.unreadable);
    if (work.document->unreadable)
        return give_up(reasons, work.document->path, work.document->unreadable);
    return judge(run, test, work, reasons);
}

/* Reads the references that a test gives. Their names are the policy's own, so references_add()
 * cannot refuse one. */
static void read_test_references(const test_run *run, const policy_test *test, reference_set *set)
{
    const policy *rules = &run->loaded->rules;
    fault error;
    for (size_t i = 0; test->references && i < rules->reference_count; i++) {
        input given = read_test_input(run, ROLE_REFERENCE, &test->references[i]);
        if (given.path)
            references_add(set, span_of(rules->references[i].name), given, &error);
    }
}

static outcome read_and_judge(test_run *run, const policy_test *test, buffer *reasons)
{
    input document = read_test_input(run, ROLE_DOCUMENT, &test->document);
    input baseline = read_test_input(run, ROLE_BASELINE, &test->baseline);
    reference_set references = {0};
    read_test_references(run, test, &references);
    submission work = {
        .document = &document,
        .references = &references,
        .baseline = baseline.path ? &baseline : NULL,
        .as_of =
            loaded_policy_settle_date(run->loaded, test->as_of.is_valid ? test->as_of : run->as_of),
    };
    outcome result = check_and_judge(run, test, work, reasons);
    input_free(&document);
    input_free(&baseline);
    references_free(&references);
    return result;
}

/* Vars are looked up when a policy is compiled, so for a test that sets some, the policy is
 * compiled again. That needs no file which the first compilation did not read, so both share the
 * files. */
outcome test_run_one(test_run *run, const policy_test *test, buffer *reasons)
{
    if (!test->vars)
        return read_and_judge(run, test, reasons);
    const loaded_policy *own = run->loaded;
    loaded_policy varied = *own;
    varied.pool = (arena){0};
    run->loaded = &varied;
    outcome result = policy_compile_with_vars(&own->source, &varied.files, run->known, test->vars,
                                              &varied.pool, &varied.rules, &varied.error)
                         ? read_and_judge(run, test, reasons)
                         : give_up(reasons, NULL, varied.error.message);
    run->loaded = own;
    arena_free(&varied.pool);
    return result;
}

bool test_run_saw_fail(const test_run *run, span rule_id)
{
    return run->seen_failing.pool && hash_map_get(&run->seen_failing, rule_id);
}

void test_run_free(test_run *run)
{
    arena_free(&run->pool);
}
