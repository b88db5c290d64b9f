/* A rule runner applies the steps of a policy to one document, and sends the findings to a stream.
 * The steps are the policy's rules, in their order, and then its auditors. */
#pragma once

#include "gate/policy/offenders.h"
#include "gate/policy/policy.h"

typedef struct {
    check_context context; /* first, so that a check's callback can find the runner from it */
    const policy *rules;
    expr_inputs inputs;
    finding_stream *stream;
    bool is_misshapen; /* the document has failed the policy's shape */

    const policy_rule *rule; /* the rule that is being applied */
    expr_run expressions;
    offender_lister lister;
    buffer wording;             /* scratch space for rewriting a message */
    size_t picked, most_picked; /* how many nodes the rule's scope has picked, and the limit */

    struct null_free_view *without_nulls; /* NULL until a rule needs it */
    const derived_spec *unseen; /* the last derived value that a rule was to judge, and could not */
} rule_runner;

static inline size_t policy_step_count(const policy *rules)
{
    return rules->rule_count + rules->auditor_count;
}

/* The runner points into itself, so it must stay where it is until rule_runner_free(). */
void rule_runner_start(rule_runner *run, const policy *rules, expr_inputs inputs, bool is_misshapen,
                       finding_stream *stream);

/* Applies one rule or auditor. `step` is below policy_step_count(). */
void rule_runner_take_step(rule_runner *run, size_t step);

void rule_runner_free(rule_runner *run);
