/* Judging a tree. This touches no clock, locale, environment, file or randomness. */
#pragma once

#include "gate/policy/policy.h"

/* Whether the policy can be evaluated. It cannot if it awaits plugins, or if it needs a date and
 * `as_of` is not valid. */
bool policy_is_ready(const policy *rules, moment as_of, fault *error);

/* Judges the document of `inputs`: the shape, the rules in policy order with their nodes in
 * document order, and then the auditors. It goes on after an error, since each fault that stays
 * hidden costs the agent another attempt. The policy must be ready. With more than one of
 * `threads`, a large document is judged sooner, and with the same findings; see lookahead.h. */
void policy_evaluate(const policy *rules, expr_inputs inputs, size_t threads,
                     finding_stream *stream);

/* Returns the verdict that follows from the counts of findings. */
verdict gate_decide(gate_mode gate, finding_counts counts);
