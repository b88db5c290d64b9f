#include "gate/policy/evaluate.h"

#include "gate/policy/lookahead.h"
#include "gate/policy/rule_runner.h"

bool policy_is_ready(const policy *rules, moment as_of, fault *error)
{
    if (rules->awaits_plugins)
        return fault_set(error, "the policy was loaded before its plugins; load it again");
    return !rules->needs_as_of || as_of.is_valid ||
           fault_set(error,
                     "the policy needs a date for its %s; set as_of in [policy] to a date or "
                     "\"today\", or give --as-of YYYY-MM-DD",
                     rules->waiver_count ? "waivers" : "expressions");
}

static void judge(const policy *rules, expr_inputs inputs, bool is_misshapen, size_t threads,
                  finding_stream *stream)
{
    rule_runner run;
    rule_runner_start(&run, rules, inputs, is_misshapen, stream);
    lookahead ahead;
    lookahead_start(&ahead, &run, threads);
    for (size_t step = 0; step < policy_step_count(rules) && !stream->is_full; step++)
        if (!lookahead_has_passed(&ahead, step, &stream->counts))
            rule_runner_take_step(&run, step);
    lookahead_finish(&ahead);
    rule_runner_free(&run);
    plugin_memo_release(&stream->for_plugins);
    stream_show_judged(stream, inputs.derived, inputs.as_of);
}

/* Fits the document to the policy's [shape], and judges the fitted copy. */
static void fit_and_judge(const policy *rules, expr_inputs inputs, size_t threads,
                          finding_stream *stream)
{
    derivation *whole = inputs.derived;
    reading fitted = *whole->document;
    fitted.schedule = NULL;
    bool fits;
    if (!shape_fit(rules->shape, &whole->document->root, stream, whole->pool, &fitted.root,
                   &fits)) {
        fault error;
        fault_out_of_memory(&error);
        stream_fault(stream, stream->document, &error);
        stream_show_judged(stream, whole, inputs.as_of);
        return;
    }
    derivation view = derivation_of_view(whole, &fitted);
    inputs.derived = &view;
    judge(rules, inputs, !fits, threads, stream);
    errata_add_all(&whole->errata, view.errata);
}

void policy_evaluate(const policy *rules, expr_inputs inputs, size_t threads,
                     finding_stream *stream)
{
    inputs.derived->vars = rules->vars;
    if (rules->shape)
        fit_and_judge(rules, inputs, threads, stream);
    else
        judge(rules, inputs, false, threads, stream);
}

verdict gate_decide(gate_mode gate, finding_counts counts)
{
    if (counts.errors)
        return VERDICT_ERROR;
    if (counts.failed || (gate == GATE_STRICT && counts.warned))
        return VERDICT_FAIL;
    return VERDICT_PASS;
}
