#include "gate/policy/waivers.h"

static bool has_expired(const waiver_desk *desk, const policy_waiver *waiver)
{
    moment today = desk->expressions.inputs.as_of;
    return !today.is_valid || today.microseconds > waiver->expires.microseconds;
}

/* Whether the waiver applies to a finding. One about no node, such as an empty scope, is covered
 * only by a waiver of the whole rule. */
static bool covers(waiver_desk *desk, const policy_waiver *waiver, const finding_subject *subject)
{
    expr_run *run = &desk->expressions;
    if (!span_equals(waiver->rule_id, subject->rule_id))
        return false;
    if (!waiver->where || !subject->node || run->cannot_go_on)
        return !waiver->where;
    outcome result = expr_test(waiver->where, subject->node, subject->node_trail, run);
    if (result == OUTCOME_ERROR) {
        fault_add_context(&run->error, "waiver number %td", waiver - desk->rules->waivers + 1);
        stream_send(desk->stream, subject, OUTCOME_ERROR, span_of(run->error.message));
    }
    return result == OUTCOME_OK;
}

void waiver_add_terms(buffer *out, const policy_waiver *waiver)
{
    text_add_escaped(out, waiver->reason);
    buffer_add(out, SPAN("; owner "));
    text_add_escaped(out, waiver->owner);
}

static bool review(finding_reviewer *reviewer, const finding_subject *subject, buffer *message)
{
    waiver_desk *desk = (waiver_desk *)reviewer;
    const policy_waiver *valid = NULL;
    const policy_waiver *expired = NULL;
    for (size_t i = 0; i < desk->rules->waiver_count; i++) {
        const policy_waiver *waiver = &desk->rules->waivers[i];
        if (!covers(desk, waiver, subject))
            continue;
        desk->is_used.bytes[i] = true;
        *(has_expired(desk, waiver) ? &expired : &valid) = waiver;
    }
    if (valid) {
        buffer_printf(message, " [waived until %s: ", moment_show(valid->expires).text);
        waiver_add_terms(message, valid);
        buffer_add_byte(message, ']');
    } else if (expired) {
        buffer_printf(message, " [its waiver expired on %s]", moment_show(expired->expires).text);
    }
    return valid != NULL;
}

void waivers_start(waiver_desk *desk, const policy *rules, finding_stream *stream)
{
    *desk = (waiver_desk){.reviewer = {review}, .rules = rules, .stream = stream};
}

/* Ends the waivers' expressions for one document. An erratum that they met reaches every finding,
 * since a waiver can change those of any rule. */
static void end_expressions(waiver_desk *desk)
{
    stream_show_errata(desk->stream, desk->expressions.errata, (errata_reach){.kind = REACH_ALL});
    expr_run_free(&desk->expressions);
}

void waivers_turn_to(waiver_desk *desk, expr_inputs inputs)
{
    if (desk->has_met_document)
        end_expressions(desk);
    else
        buffer_repeat(&desk->is_used, false, desk->rules->waiver_count);
    desk->has_met_document = true;
    expr_run_start(&desk->expressions, inputs);
    desk->stream->reviewer = desk->is_used.length ? &desk->reviewer : NULL;
}

static void report_idle(waiver_desk *desk, const policy_waiver *waiver)
{
    buffer *out = &desk->stream->message;
    bool is_expired = has_expired(desk, waiver);
    buffer_printf(out, "the waiver of %s", text_show(waiver->rule_id).text);
    if (waiver->where) {
        buffer_add(out, SPAN(" where "));
        expr_add_source(out, waiver->where);
    }
    if (is_expired)
        buffer_printf(out, " expired on %s and waives nothing (",
                      moment_show(waiver->expires).text);
    else
        buffer_add(out, SPAN(" is unused: it found nothing to waive ("));
    waiver_add_terms(out, waiver);
    buffer_add_byte(out, ')');
    finding_subject subject = {
        .rule_id = SPAN(WAIVER_RULE_ID),
        .severity = SEVERITY_INFO,
        .status = is_expired ? STATUS_WAIVER_EXPIRED : STATUS_WAIVER_UNUSED,
    };
    stream_emit(desk->stream, &subject, OUTCOME_NOT_OK);
}

void waivers_discard(waiver_desk *desk)
{
    buffer_free(&desk->is_used);
    expr_run_free(&desk->expressions);
}

void waivers_finish(waiver_desk *desk)
{
    if (!desk->has_met_document)
        return;
    desk->stream->reviewer = NULL;
    if (desk->is_used.failed)
        stream_send(desk->stream, &(finding_subject){.rule_id = SPAN(WAIVER_RULE_ID)},
                    OUTCOME_ERROR, SPAN(OUT_OF_MEMORY));
    for (size_t i = 0; i < desk->is_used.length; i++)
        if (!desk->is_used.bytes[i] || has_expired(desk, &desk->rules->waivers[i]))
            report_idle(desk, &desk->rules->waivers[i]);
    buffer_free(&desk->is_used);
    end_expressions(desk);
}

void waivers_absorb(waiver_desk *whole, waiver_desk *part)
{
    if (!part->has_met_document)
        return;
    if (!whole->has_met_document)
        waivers_turn_to(whole, (expr_inputs){.as_of = part->expressions.inputs.as_of});
    whole->is_used.failed |= part->is_used.failed;
    for (size_t i = 0; i < whole->is_used.length && i < part->is_used.length; i++)
        if (part->is_used.bytes[i])
            whole->is_used.bytes[i] = true;
    waivers_discard(part);
}
