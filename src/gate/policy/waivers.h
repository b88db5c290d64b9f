/* [[waiver]] tables, and what they do to findings. */
#pragma once

#include "gate/policy/policy.h"
#include "model/settings.h"

/* The rules and auditors of `result` have been compiled. */
bool waivers_compile(settings_reader *in, const value *root, policy *result);

/* Adds the reason and the owner. */
void waiver_add_terms(buffer *out, const policy_waiver *waiver);

/* The waivers at work on the documents of one input. */
typedef struct {
    finding_reviewer reviewer;
    const policy *rules;
    finding_stream *stream;
    expr_run expressions;
    bool has_met_document;
    buffer is_used; /* a byte for each waiver */
} waiver_desk;

void waivers_start(waiver_desk *desk, const policy *rules, finding_stream *stream);

/* From now on, each finding of the stream that is not ok is shown to the waivers. */
void waivers_turn_to(waiver_desk *desk, expr_inputs inputs);

/* Reports those that have expired or found nothing to waive, if there was any document. */
void waivers_finish(waiver_desk *desk);

/* In place of that, for a desk that saw only some of the documents: `whole` learns what it used. */
void waivers_absorb(waiver_desk *whole, waiver_desk *part);

/* The same where its findings are not used. */
void waivers_discard(waiver_desk *desk);
