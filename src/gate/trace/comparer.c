#include "gate/trace/comparer.h"

#include "formats/json_reader.h"
#include "gate/policy/evaluate.h"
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
        (comparer->is_older || span_equals(value_span(recorded), value_span(ours))))
        return true;
    return diverge(comparer->found, DIVERGED_RESULT, comparer->in->number,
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
            return diverge(comparer->found, DIVERGED_RESULT, in->number,
                           "%s: %s is recorded as %s, but recomputed as %s", name->text,
                           value_show_bare(key).text, found ? value_show(found).text : "absent",
                           value_show(expected).text);
        }
    }
    for (size_t i = 0; i < value_length(recorded); i++) {
        const value *key = value_key_at(recorded, i);
        if (!value_get(ours, value_span(key)) && !(recorded == &in->tree && is_seal(key)))
            return diverge(comparer->found, DIVERGED_RESULT, in->number,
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

static bool is_drifting(const trace_comparer *comparer)
{
    return comparer->differences && comparer->differences->has_begun;
}

static void step_over(trace_comparer *comparer, bool is_closing)
{
    trace_reader *in = comparer->in;
    if (is_drifting(comparer) && !is_closing)
        drift_add_recorded(comparer->differences, reader_tree(in), in->number);
    reader_advance(in);
}

static void report_extra(trace_comparer *comparer)
{
    diverge(comparer->found, DIVERGED_RESULT, comparer->in->number,
            "the inputs give no such record here");
    step_over(comparer, false);
}

static bool sees_expected(const trace_comparer *comparer)
{
    return span_equals(comparer->in->body, buffer_span(&comparer->expected));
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
    while (reader_tree(in) && compare_places(reader_tree(in), ours) < 0)
        report_extra(comparer);
    if (sees_expected(comparer)) {
        step_over(comparer, is_verdict(ours));
        return;
    }
    shown name = title(ours);
    const value *recorded = reader_tree(in);
    if (reader_at_end(in)) {
        /* Of all that is missing from a cut trace, name only the last. */
        if (is_verdict(ours))
            diverge(comparer->found, DIVERGED_RESULT, 0,
                    "the trace ends after line %zu, before its verdict", in->number);
        return;
    }
    if (recorded && compare_places(recorded, ours) > 0) {
        diverge(comparer->found, DIVERGED_RESULT, in->number, "%s is missing before this line",
                name.text);
        return;
    }
    bool has_same_result = recorded && compare_members(comparer, recorded, ours, &name);
    if (!recorded || (has_same_result && !comparer->is_older))
        diverge(comparer->found, DIVERGED_RESULT, in->number, "this is not %s as vetbox writes it",
                name.text);
    comparer->has_other_wording |= has_same_result;
    step_over(comparer, is_verdict(ours));
}

/* Up to here the two sides were the same, and so were their counts. */
static void begin_drifting(trace_comparer *comparer)
{
    if (comparer->differences && !is_drifting(comparer)) {
        comparer->differences->has_begun = true;
        comparer->differences->recorded = comparer->counts;
    }
}

static void compare_closely(trace_comparer *comparer)
{
    arena pool = {0};
    value ours;
    begin_drifting(comparer);
    if (parse_expected(comparer, &pool, &ours)) {
        if (is_drifting(comparer) && !is_verdict(&ours))
            ledger_add_recomputed(&comparer->differences->book, &ours, comparer->in->number);
        compare_parsed(comparer, &ours);
    }
    arena_free(&pool);
}

static void compare_expected(trace_comparer *comparer)
{
    if (comparer->expected.failed)
        reader_out_of_memory(comparer->in);
    if (sees_expected(comparer) && !is_drifting(comparer))
        reader_advance(comparer->in);
    else if (!comparer->in->failed)
        compare_closely(comparer);
    buffer_clear(&comparer->expected);
}

/* Spells the record that the trace should have next. Revision 1 recorded a library's words where
 * later ones have a stand-in, so an older trace that has those very words counts as the same. */
static void expect_finding(trace_comparer *comparer, const finding *item)
{
    if (comparer->is_older && item->borrowed.length) {
        finding whole = *item;
        whole.borrowed = (borrowed_words){0};
        record_add_finding(&comparer->expected, &whole, comparer->counts.checked);
        if (sees_expected(comparer) || comparer->expected.failed)
            return;
        buffer_clear(&comparer->expected);
    }
    record_add_finding(&comparer->expected, item, comparer->counts.checked);
}

static void take_finding(finding_sink *sink, const finding *item)
{
    trace_comparer *comparer = (trace_comparer *)sink;
    if (item->result == OUTCOME_ERROR && span_is(item->message, OUT_OF_MEMORY))
        reader_out_of_memory(comparer->in);
    expect_finding(comparer, item);
    compare_expected(comparer);
    counts_add_finding(&comparer->counts, item);
}

static void see_errata(finding_sink *sink, errata_set met, errata_reach reach)
{
    trace_comparer *comparer = (trace_comparer *)sink;
    if (comparer->differences)
        ledger_add_errata(&comparer->differences->book, met, reach);
}

void comparer_start(trace_comparer *comparer, trace_reader *in, size_t revision)
{
    *comparer = (trace_comparer){
        .sink = {take_finding, .wants_passes = true, .see_errata = see_errata},
        .in = in,
        .is_older = revision < TRACE_REVISION,
        .found = in->found,
    };
    if (!errata_exist_since(revision))
        return;
    comparer->differences = drift_new(revision);
    if (comparer->differences)
        comparer->found = &comparer->differences->held;
    else
        reader_out_of_memory(in);
}

/* Whether the current record closes with this result. It reports nothing. */
static bool sees_closing(trace_comparer *comparer, closing_kind kind, const comparison *closing)
{
    trace_comparer quiet = {.in = comparer->in};
    arena pool = {0};
    value ours;
    record_add_closing(&quiet.expected, kind, closing->result, closing->counts);
    bool is_same = reader_tree(quiet.in) && parse_expected(&quiet, &pool, &ours) &&
                   compare_members(&quiet, reader_tree(quiet.in), &ours, &(shown){""});
    arena_free(&pool);
    buffer_free(&quiet.expected);
    return is_same;
}

/* Steps to the closing record, and returns whether it follows from the recorded findings. If the
 * policy no longer loads, its gate is unknown, and a verdict under either gate is accepted. */
static bool read_closing(trace_comparer *comparer, closing_kind kind, const policy *rules,
                         comparison *recorded)
{
    begin_drifting(comparer);
    while (!reader_at_end(comparer->in) && !is_verdict(reader_tree(comparer->in)))
        report_extra(comparer);
    recorded->counts = comparer->differences->recorded;
    for (gate_mode gate = GATE_STRICT; gate <= GATE_NO_FAIL; gate++) {
        recorded->result = gate_decide(gate, recorded->counts);
        if ((!rules || rules->gate == gate) && sees_closing(comparer, kind, recorded))
            return true;
    }
    return false;
}

static comparison settle(trace_comparer *comparer, closing_kind kind, comparison ours,
                         const policy *rules)
{
    trace_reader *in = comparer->in;
    comparison recorded = {0};
    bool follows = read_closing(comparer, kind, rules, &recorded);
    size_t contradicting_line = follows ? 0 : in->number + reader_at_end(in);
    compare_expected(comparer);
    if (comparer->differences->book.has_failed)
        reader_out_of_memory(in);
    else
        recorded.errata = drift_settle(comparer->differences, contradicting_line, in->found);
    drift_free(comparer->differences);
    comparer->differences = NULL;
    comparer->found = in->found;
    return errata_are_any(recorded.errata) ? recorded : ours;
}

comparison comparer_finish(trace_comparer *comparer, closing_kind kind, verdict result,
                           finding_counts counts, const policy *rules)
{
    comparison compared = {.result = result, .counts = counts};
    record_add_closing(&comparer->expected, kind, result, counts);
    if (comparer->differences)
        compared = settle(comparer, kind, compared, rules);
    else
        compare_expected(comparer);
    while (kind == CLOSING_VERDICT && !reader_at_end(comparer->in))
        report_extra(comparer);
    buffer_free(&comparer->expected);
    compared.has_other_wording = comparer->has_other_wording;
    return compared;
}
