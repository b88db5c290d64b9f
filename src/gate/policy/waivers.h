/* [[waiver]] tables, and what they do to findings. */
#pragma once

#include "gate/policy/policy.h"
#include "model/settings.h"

/* Compiles the [[waiver]] tables. The rules and auditors of `result` must have been compiled. */
bool waivers_compile(settings_reader *in, const value *root, policy *result);

/* Adds the reason and the owner. */
void waiver_add_terms(buffer *out, const policy_waiver *waiver);

/* Applies the waivers to the findings on the documents of one input, and remembers which were
 * used. */
typedef struct {
    finding_reviewer reviewer;
    const policy *rules;
    finding_stream *stream;
    expr_run expressions;
    bool has_met_document;
    buffer is_used; /* a byte for each waiver */
} waiver_desk;

void waivers_start(waiver_desk *desk, const policy *rules, finding_stream *stream);

/* Turns to the next document. From now on, each finding of the stream that is not ok is shown to
 * the waivers. */
void waivers_turn_to(waiver_desk *desk, expr_inputs inputs);

/* Reports the waivers that have expired or found nothing to waive, if there was any document, and
 * frees the desk. */
void waivers_finish(waiver_desk *desk);

/* Ends a thread's desk, which saw only some of the documents, and tells `whole` which waivers it
 * used. */
void waivers_absorb(waiver_desk *whole, waiver_desk *part);

/* Ends a desk whose findings are thrown away. */
void waivers_discard(waiver_desk *desk);
