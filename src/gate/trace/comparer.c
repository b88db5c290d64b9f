#include "gate/trace/comparer.h"

#include "formats/json_reader.h"
#include "model/equality.h"
#include "model/show.h"

#include <stdio.h>

static bool is_seal(const value *key)
{
    return value_is_text(key, "hash") || value_is_text(key, "prev");
}

static bool is_verdict(const value *record)
{
    const value *type = value_get(record, SPAN("type"));
    return value_is_text(type, "verdict") || value_is_text(type, "result");
}

static bool same_value(trace_reader *in, const value *a, const value *b)
{
    bool same = false;
    return value_equals(a, b, &same) ? same : reader_out_of_memory(in);
}

/* Names a recomputed record, which unlike a recorded one can be trusted. */
static shown title(const value *record)
{
    shown result;
    const value *rule = value_get(record, SPAN("rule_id"));
    const char *type =
        value_is_text(value_get(record, SPAN("type")), "error") ? "error" : "finding";
    if (is_verdict(record))
        return (shown){"the verdict"};
    if (!value_is(rule, VALUE_TEXT))
        return (shown){"the error"};
    snprintf(result.text, sizeof result.text, "the %s of %.200s at %.200s", type,
             value_show_bare(rule).text, value_show_bare(value_get(record, SPAN("path"))).text);
    return result;
}

/* A recorded message may be a forger's, so it is never shown. */
static bool compare_message(trace_comparer *comparer, const value *recorded, const value *ours,
                            const shown *name)
{
    if (value_is(recorded, VALUE_TEXT) &&
        (!comparer->is_exact || span_equals(value_span(recorded), value_span(ours))))
        return true;
    return diverge(comparer->in->found, DIVERGED_RESULT, comparer->in->number,
                   "%s: the recorded message differs from the recomputed one, %s", name->text,
                   value_show(ours).text);
}

/* Reports the first member that differs. */
static bool compare_members(trace_comparer *comparer, const value *recorded, const value *ours,
                            const shown *name)
{
    trace_reader *in = comparer->in;
    for (size_t i = 0; i < value_length(ours); i++) {
        const value *key = value_key_at(ours, i);
        const value *expected = value_member_at(ours, i);
        const value *found = value_get(recorded, value_span(key));
        if (value_is_text(key, "message")) {
            if (!compare_message(comparer, found, expected, name))
                return false;
        } else if (expected->kind == VALUE_OBJECT && value_is(found, VALUE_OBJECT)) {
            if (!compare_members(comparer, found, expected, name))
                return false;
        } else if (!found || !same_value(in, found, expected)) {
            return diverge(in->found, DIVERGED_RESULT, in->number,
                           "%s: %s is recorded as %s, but recomputed as %s", name->text,
                           value_show_bare(key).text, found ? value_show(found).text : "absent",
                           value_show(expected).text);
        }
    }
    for (size_t i = 0; i < value_length(recorded); i++) {
        const value *key = value_key_at(recorded, i);
        if (!value_get(ours, value_span(key)) && !(recorded == &in->tree && is_seal(key)))
            return diverge(in->found, DIVERGED_RESULT, in->number,
                           "%s: the record has the extra member %s", name->text,
                           value_show(key).text);
    }
    return true;
}

/* Negative if the recorded one belongs before ours, positive if after. Telling a dropped or added
 * record from a changed one keeps a single fault from being reported on every later line. */
static int compare_places(const value *recorded, const value *ours)
{
    size_t theirs;
    size_t expected;
    if (value_to_count(value_get(recorded, SPAN("seq")), &theirs) &&
        value_to_count(value_get(ours, SPAN("seq")), &expected))
        return (theirs > expected) - (theirs < expected);
    return is_verdict(recorded) - is_verdict(ours);
}

static void report_extra(trace_reader *in)
{
    diverge(in->found, DIVERGED_RESULT, in->number, "the inputs give no such record here");
    reader_advance(in);
}

static bool take_if_identical(trace_comparer *comparer)
{
    bool is_identical = span_equals(comparer->in->body, buffer_span(&comparer->expected));
    if (is_identical)
        reader_advance(comparer->in);
    return is_identical;
}

static bool parse_expected(trace_comparer *comparer, arena *pool, value *ours)
{
    buffer *text = &comparer->expected;
    buffer_add_byte(text, '}');
    fault cause;
    if (text->failed ||
        !json_read((span){buffer_string(text), text->length}, 2, pool, ours, &cause))
        return reader_out_of_memory(comparer->in);
    text->length--;
    return true;
}

static void compare_parsed(trace_comparer *comparer, const value *ours)
{
    trace_reader *in = comparer->in;
    while (reader_tree(in) && compare_places(reader_tree(in), ours) < 0) {
        report_extra(in);
        if (take_if_identical(comparer))
            return;
    }
    shown name = title(ours);
    const value *recorded = reader_tree(in);
    if (reader_at_end(in)) {
        /* Of all that is missing from a cut trace, name only the last. */
        if (is_verdict(ours))
            diverge(in->found, DIVERGED_RESULT, 0,
                    "the trace ends after line %zu, before its verdict", in->number);
        return;
    }
    if (recorded && compare_places(recorded, ours) > 0) {
        diverge(in->found, DIVERGED_RESULT, in->number, "%s is missing before this line",
                name.text);
        return;
    }
    if (!recorded || (compare_members(comparer, recorded, ours, &name) && comparer->is_exact))
        diverge(in->found, DIVERGED_RESULT, in->number, "this is not %s as vetbox writes it",
                name.text);
    reader_advance(in);
}

static void compare_expected(trace_comparer *comparer)
{
    if (comparer->expected.failed)
        reader_out_of_memory(comparer->in);
    if (!comparer->in->failed && !take_if_identical(comparer)) {
        arena pool = {0};
        value ours;
        if (parse_expected(comparer, &pool, &ours))
            compare_parsed(comparer, &ours);
        arena_free(&pool);
    }
    buffer_clear(&comparer->expected);
}

static void take_finding(finding_sink *sink, const finding *item)
{
    trace_comparer *comparer = (trace_comparer *)sink;
    if (item->result == OUTCOME_ERROR && span_is(item->message, OUT_OF_MEMORY))
        reader_out_of_memory(comparer->in);
    record_add_finding(&comparer->expected, item, comparer->findings);
    compare_expected(comparer);
    comparer->findings += item->result != OUTCOME_ERROR;
}

void comparer_start(trace_comparer *comparer, trace_reader *in, bool is_exact)
{
    *comparer = (trace_comparer){
        .sink = {take_finding, .wants_passes = true},
        .in = in,
        .is_exact = is_exact,
    };
}

void comparer_finish(trace_comparer *comparer, closing_kind kind, verdict result,
                     finding_counts counts)
{
    record_add_closing(&comparer->expected, kind, result, counts);
    compare_expected(comparer);
    while (kind == CLOSING_VERDICT && !reader_at_end(comparer->in))
        report_extra(comparer->in);
    buffer_free(&comparer->expected);
}
