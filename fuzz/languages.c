/* What the author of a policy writes: expressions, schemas and the policy itself. */
#include "fuzz.h"

#include "gate/expr/expr.h"
#include "gate/policy/derived_values.h"
#include "gate/schedule/working_day_functions.h"

static expr_compiler new_compiler(arena *pool, fault *error)
{
    return (expr_compiler){
        .derived = derived_values,
        .more_functions = working_day_functions,
        .pool = pool,
        .error = error,
    };
}

static void start_run(expr_run *run, arena *pool)
{
    reading *sample = arena_alloc(pool, sizeof *sample);
    derivation *derived = arena_alloc(pool, sizeof *derived);
    DEMAND(sample && derived);
    *sample = *fuzz_sample();
    *derived = (derivation){sample, .pool = pool};
    expr_run_start(run, (expr_inputs){.derived = derived, .size = sample->size});
}

static outcome test_and_explain(span text, const value *self, arena *pool)
{
    fault error;
    expr_compiler compiler = new_compiler(pool, &error);
    const expr *compiled = expr_compile(&compiler, text);
    if (!compiled)
        return OUTCOME_ERROR;
    expr_run run;
    buffer shown = {0};
    start_run(&run, pool);
    expr_add_source(&shown, compiled);
    outcome result = expr_test(compiled, self, NULL, &run);
    if (result == OUTCOME_NOT_OK)
        expr_explain(compiled, &run, &shown, &(expr_spot){0});
    DEMAND(text_valid_length(buffer_span(&shown)) == shown.length);
    buffer_free(&shown);
    expr_run_free(&run);
    return result;
}

static void fill_template(span text, const value *self, arena *pool)
{
    fault error;
    expr_compiler compiler = new_compiler(pool, &error);
    const expr_template *compiled = expr_compile_template(&compiler, text);
    if (!compiled)
        return;
    expr_run run;
    buffer shown = {0};
    start_run(&run, pool);
    expr_fill(compiled, self, NULL, &run, &shown);
    DEMAND(text_valid_length(buffer_span(&shown)) == shown.length);
    buffer_free(&shown);
    expr_run_free(&run);
}

/* A condition and its negation are never both true, or both false. */
void fuzz_expression(span bytes)
{
    /* The policy's reader has refused all else. */
    bytes.length = text_valid_length(bytes);
    const value *self = value_get(&fuzz_sample()->root, SPAN("node"));
    arena pool = {0};
    buffer negation = {0};
    buffer_add(&negation, SPAN("!("));
    buffer_add(&negation, bytes);
    buffer_add(&negation, SPAN("\n)"));
    outcome result = test_and_explain(bytes, self, &pool);
    DEMAND(result == OUTCOME_ERROR ||
           result != test_and_explain(buffer_span(&negation), self, &pool));
    fill_template(bytes, self, &pool);
    buffer_free(&negation);
    arena_free(&pool);
}

static void judge(span policy_text, span schema, span document_text, size_t variant)
{
    loaded_policy loaded;
    fuzz_policy_start(&loaded, policy_text, schema);
    input document = input_from_bytes(ROLE_DOCUMENT, SPAN("d.json"), document_text);
    submission work = {.document = document_text.length ? &document : fuzz_sample_input()};
    fuzz_judge(&loaded, work, variant);
    fuzz_brief(&loaded);
    input_free(&document);
    loaded_policy_free(&loaded);
}

/* A schema, then a NUL and a document. */
void fuzz_schema(span bytes)
{
    size_t variant = bytes.length;
    span schema = fuzz_take_part(&bytes);
    judge(SPAN("[policy]\nname = 'p'\n[[rule]]\nid = 'R'\nseverity = 'fail'\ncheck = 'schema'\n"
               "params.file = 's.json'\n"),
          schema, bytes, variant);
}

/* A policy, then a NUL and a document. */
void fuzz_policy_text(span bytes)
{
    size_t variant = bytes.length;
    span text = fuzz_take_part(&bytes);
    judge(text, SPAN("{\"type\": \"object\"}"), bytes, variant);
}
