#include "gate/policy/rule_runner.h"

#include "gate/checks/checks.h"
#include "gate/policy/rule_message.h"
#include "model/misfit.h"
#include "model/nulls.h"
#include "model/show.h"

/* A copy of the document without its nulls, which rules with `null_is_absent` judge. It is made
 * when the first such rule starts. */
typedef struct null_free_view {
    null_free_tree tree;
    reading document;
    derivation derived;
} null_free_view;

static finding_subject subject_at(const rule_runner *run, const trail *where)
{
    return (finding_subject){
        .rule_id = run->rule->id,
        .severity = run->rule->severity,
        .where = where,
        .at = run->context.at,
        .is_about_shape = run->context.is_about_shape,
        .node = run->context.node,
        .node_trail = run->context.where,
        .measure = run->context.measure,
    };
}

/* Sends a finding. Sinks and waivers get the document's own values, even if the rule saw a copy
 * without nulls. */
static void emit(rule_runner *run, finding_subject subject, outcome result)
{
    sheet_field blank = check_absent_field(&run->context);
    subject.blank = &blank;
    null_free_tree *tree = run->rule->null_is_absent && run->without_nulls && result != OUTCOME_OK
                               ? &run->without_nulls->tree
                               : NULL;
    if (tree &&
        !(null_free_find_origin(tree, &subject.node) && null_free_find_origin(tree, &subject.at)))
        result = check_out_of_memory(&run->context);
    stream_emit(run->stream, &subject, result);
}

/* The same for the finding of a check, which may sum up many items. */
static void emit_with_offenders(rule_runner *run, finding_subject subject, outcome result)
{
    check_context *context = &run->context;
    subject.has_offenders = result == OUTCOME_NOT_OK && (context->blamed || run->rule->offenders);
    if (subject.has_offenders && run->stream->wants_offenders &&
        !lister_list(&run->lister, context, &subject.offenders)) {
        subject.offenders = (offender_list){0};
        result = check_out_of_memory(context);
    }
    emit(run, subject, result);
}

/* Whether a finding only follows from a misfit with the shape, and can be dropped. That misfit has
 * been reported, and the verdict is a fail already. A limit that was reached is still told. */
static bool only_follows_misfit(const rule_runner *run, outcome result)
{
    const check_context *context = &run->context;
    return run->is_misshapen && (result == OUTCOME_ERROR || context->is_about_shape) &&
           !context->give_up && !context->message->failed;
}

/* Words and sends what a check has found, and resets the context for the next finding. If the
 * rule's message cannot be filled in, the finding is still sent, and an error follows it. */
static void report(check_context *context, const trail *where, outcome result)
{
    rule_runner *run = (rule_runner *)context;
    const policy_rule *rule = run->rule;
    bool is_worded =
        result != OUTCOME_NOT_OK || rule_word_finding(rule, context, where, &run->wording);
    finding_subject subject = subject_at(run, where);
    bool is_plain =
        result == OUTCOME_NOT_OK && (rule->has_plain_words || (rule->message && is_worded));
    if (result != OUTCOME_OK && context->quotes_source && !is_plain)
        subject.quoting_length = context->message->length;
    if (result == OUTCOME_OK && context->message->length == 0)
        stream_pass(run->stream, &subject,
                    rule->has_plain_words ? rule->description : rule->when_ok);
    else if (only_follows_misfit(run, is_worded ? result : OUTCOME_ERROR))
        buffer_clear(context->message);
    else
        emit_with_offenders(run, subject, result);
    context->at = context->node;
    context->absent = (span){0};
    context->suspect = NULL;
    context->measure = NULL;
    context->blamed = NULL;
    context->is_about_shape = context->quotes_source = false;
    if (!is_worded)
        report(context, where, check_expression_error(context, "message"));
}

static void move_to(check_context *context, const value *node, const trail *where)
{
    context->node = context->at = node;
    context->where = where;
    context->absent = (span){0};
    context->suspect = NULL;
    context->measure = NULL;
    context->blamed = NULL;
    context->give_up = context->is_reported = context->is_about_shape = false;
}

/* Checks a plugin's outcome, and makes its message valid UTF-8. Both go into reports and traces, so
 * they are not taken on trust. */
static outcome vet_answer(rule_runner *run, outcome result)
{
    buffer *message = run->context.message;
    if ((unsigned)result > OUTCOME_OK) {
        buffer_clear(message);
        return check_error(&run->context, NULL, "the check gave an unknown outcome");
    }
    buffer_clear(&run->wording);
    text_add_valid(&run->wording, buffer_span(message));
    message_replace(message, &run->wording);
    return result;
}

/* Stops a rule that has picked more nodes than the limit, and returns false. Aliases in YAML can
 * make a few bytes stand for very many nodes, and each would be a line of the trace. */
static bool refuse_more_nodes(rule_runner *run)
{
    check_context *context = &run->context;
    errata_note(&context->errata, ERRATUM_FINDING_LIMIT);
    report(context, context->where,
           check_error(context, NULL,
                       "the aliases stand for more nodes than the limit of %zu for one rule in a "
                       "document of this size; write them out",
                       run->most_picked));
    return false;
}

static bool judge_node(const value *node, const trail *where, void *state)
{
    rule_runner *run = state;
    const policy_rule *rule = run->rule;
    check_context *context = &run->context;
    move_to(context, node, where);
    if (++run->picked > run->most_picked)
        return refuse_more_nodes(run);

    outcome result =
        rule->where ? expr_test(rule->where, node, where, &run->expressions) : OUTCOME_OK;
    if (result == OUTCOME_NOT_OK)
        return true;
    result = result == OUTCOME_OK ? rule->check->run(node, rule->params, context)
                                  : check_expression_error(context, "where");
    if (!rule->check->params)
        result = vet_answer(run, result);
    if (context->work.failed)
        result = check_out_of_memory(context);

    /* Nearly every node passes unseen, and then there is only a count to keep. */
    if (result == OUTCOME_OK && !run->stream->wants_passes && !context->message->length)
        run->stream->counts.checked += !run->stream->is_full;
    else if (result == OUTCOME_ERROR || !context->is_reported)
        report(context, where, result);
    if (context->scratch.used)
        arena_reset(&context->scratch);
    return !context->give_up && !run->stream->is_full;
}

static void report_not_applied(rule_runner *run, finding_status status)
{
    finding_subject subject = subject_at(run, NULL);
    subject.status = status;
    subject.is_about_shape = status == STATUS_NONE;
    if (status == STATUS_NOT_ASSESSED && !run->rule->needs_message.length)
        subject.quoting_length = run->context.message->length;
    subject.node = NULL;
    emit(run, subject, OUTCOME_NOT_OK);
}

/* Reports a value of the wrong type that kept the scope from reaching what lies beyond it. If the
 * rule's `where` is false for this whole document, the rule has missed nothing. */
static bool report_misfit(const misfit *found, void *state)
{
    rule_runner *run = state;
    check_context *context = &run->context;
    if (run->rule->where &&
        expr_is_false_everywhere(run->rule->where, context->root, &run->expressions))
        return false;
    errata_note(&context->errata, ERRATUM_SCOPE_TYPE);
    move_to(context, found->node, found->where);
    misfit_add_words(context->message, found);
    buffer_add_string(context->message, ", so the rule was not applied to it");
    finding_subject subject = subject_at(run, found->where);
    subject.node = NULL;
    subject.is_about_shape = true;
    emit(run, subject, OUTCOME_NOT_OK);
    return !run->stream->is_full;
}

static bool has_what_it_needs(rule_runner *run)
{
    check_context *context = &run->context;
    const expr *needs = run->rule->needs;
    outcome result = needs ? expr_test(needs, context->root, NULL, &run->expressions) : OUTCOME_OK;
    if (result == OUTCOME_ERROR) {
        report(context, NULL, check_expression_error(context, "needs"));
    } else if (result == OUTCOME_NOT_OK) {
        buffer_add(context->message, SPAN("not assessed: it needs "));
        if (run->rule->needs_message.length)
            text_add_escaped(context->message, run->rule->needs_message);
        else
            expr_add_source(context->message, needs);
        report_not_applied(run, STATUS_NOT_ASSESSED);
    }
    return result == OUTCOME_OK;
}

/* Gives the rule the derived value that it sees, if it names one. A fault there is the same for
 * each rule, and one finding settles the verdict, so it is not told again for the next. */
static bool turn_to_view(rule_runner *run)
{
    check_context *context = &run->context;
    const derived_spec *view = run->rule->sees;
    const value *root = NULL;
    fault error;
    if (!view)
        return true;
    if (derived_get(run->expressions.inputs.derived, view, &root, &error)) {
        if (root) {
            context->root = root;
            move_to(context, root, NULL);
            return true;
        }
        if (view->form)
            return false;
        fault_set(&error, "%s", view->when_absent ? view->when_absent : "there is nothing to see");
    }
    bool is_misshapen = view->form && error.kind != FAULT_OUT_OF_MEMORY;
    context->give_up = !is_misshapen;
    if (run->unseen != view)
        report(context, NULL,
               is_misshapen ? check_not_ok(context, NULL, "%s", error.message)
                            : check_error(context, NULL, "%s", error.message));
    run->unseen = view;
    return false;
}

static void apply_rule(rule_runner *run, const policy_rule *rule)
{
    check_context *context = &run->context;
    run->picked = 0;
    context->spec = rule->check;
    context->allow_empty = rule->allow_empty;
    if (!turn_to_view(run) || !has_what_it_needs(run))
        return;
    if (!selector_walk(&rule->scope, context->root, judge_node, run) || run->is_misshapen)
        return;
    if (run->picked || rule->allow_empty) {
        misfits_find(&rule->scope, context->root, NULL, report_misfit, run);
        return;
    }
    rule_word_empty_scope(rule, context->message);
    report_not_applied(run, STATUS_NONE);
}

static null_free_view *view_without_nulls(const derivation *whole)
{
    null_free_view *view = arena_alloc(whole->pool, sizeof *view);
    if (!view || !null_free_start(&view->tree, &whole->document->root, whole->pool))
        return NULL;
    view->document = *whole->document;
    view->document.root = *view->tree.root;
    view->derived = derivation_of_view(whole, &view->document);
    return view;
}

/* Starts the rule on the tree that it is to see. Only a plain tree can hold null for a field. */
static void start_rule(rule_runner *run, const policy_rule *rule)
{
    expr_inputs inputs = run->inputs;
    const reading *document = inputs.derived->document;
    bool sees_view = rule->null_is_absent && document->family == FAMILY_TREE;
    if (sees_view && !run->without_nulls)
        run->without_nulls = view_without_nulls(inputs.derived);
    run->rule = rule;
    run->context.document = document;
    run->context.plain = rule->has_plain_words ? document : NULL;
    run->context.root = &document->root;
    if (sees_view && run->without_nulls) {
        inputs.derived = &run->without_nulls->derived;
        run->context.root = run->without_nulls->tree.root;
    }
    expr_run_start(&run->expressions, inputs);
    if (run->stream->wants_offenders)
        lister_start_rule(&run->lister, rule, inputs,
                          sees_view && run->without_nulls ? &run->without_nulls->tree : NULL);
    move_to(&run->context, run->context.root, NULL);
    if (sees_view && !run->without_nulls)
        report(&run->context, NULL, check_out_of_memory(&run->context));
}

static void end_rule(rule_runner *run)
{
    check_context *context = &run->context;
    errata_add_all(&context->errata, run->expressions.errata);
    stream_show_errata(run->stream, context->errata, (errata_reach){REACH_RULE, run->rule->id});
    context->errata = (errata_set){0};
    expr_run_free(&run->expressions);
    if (run->stream->wants_offenders)
        lister_end_rule(&run->lister);
    arena_free(&context->kept);
    context->memo = NULL;
}

void rule_runner_start(rule_runner *run, const policy *rules, expr_inputs inputs, bool is_misshapen,
                       finding_stream *stream)
{
    *run = (rule_runner){
        .context = {.message = &stream->message,
                    .report = report,
                    .wants_blamed = stream->wants_offenders,
                    .expressions = &run->expressions,
                    .for_plugins = &stream->for_plugins},
        .rules = rules,
        .inputs = inputs,
        .stream = stream,
        .is_misshapen = is_misshapen,
        .lister = {stream, .document = &inputs.derived->document->root},
        .most_picked = LIMIT_PICKED_NODES + inputs.size,
    };
}

void rule_runner_take_step(rule_runner *run, size_t step)
{
    const policy *rules = run->rules;
    if (step < rules->rule_count) {
        start_rule(run, &rules->rules[step]);
        apply_rule(run, &rules->rules[step]);
        end_rule(run);
        return;
    }
    /* The rules' scratch space may be as large as the document, and an auditor has its own. */
    arena_free(&run->context.scratch);
    const policy_auditor *auditor = &rules->auditors[step - rules->rule_count];
    auditor_run(auditor->spec, run->inputs.derived->document, auditor->params,
                rules->has_plain_words, run->stream);
}

void rule_runner_free(rule_runner *run)
{
    arena_free(&run->context.scratch);
    buffer_free(&run->context.work);
    regex_matcher_free(&run->context.matcher);
    buffer_free(&run->wording);
    lister_free(&run->lister);
}
