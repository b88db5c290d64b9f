#include "gate/trace/comparer.h"

#include "gate/policy/evaluate.h"
#include "gate/trace/record_match.h"

/* Whether an older trace has already differed, so that its records now go into the ledger. */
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

/* Compares a recomputed record, as a tree, with the current one, and tells an added or a missing
 * record from a changed one. */
static void compare_parsed(trace_comparer *comparer, const value *ours)
{
    trace_reader *in = comparer->in;
    while (reader_tree(in) && record_compare_places(reader_tree(in), ours) < 0)
        report_extra(comparer);
    if (sees_expected(comparer)) {
        step_over(comparer, record_is_closing(ours));
        return;
    }
    shown name = record_title(ours);
    const value *recorded = reader_tree(in);
    if (reader_at_end(in)) {
        /* Of all that is missing from a cut trace, name only the last. */
        if (record_is_closing(ours))
            diverge(comparer->found, DIVERGED_RESULT, 0,
                    "the trace ends after line %zu, before its verdict", in->number);
        return;
    }
    if (recorded && record_compare_places(recorded, ours) > 0) {
        diverge(comparer->found, DIVERGED_RESULT, in->number, "%s is missing before this line",
                name.text);
        return;
    }
    bool has_same_result =
        record_matches((record_check){in, comparer->found, comparer->is_older}, ours);
    if (!recorded || (has_same_result && !comparer->is_older))
        diverge(comparer->found, DIVERGED_RESULT, in->number, "this is not %s as vetbox writes it",
                name.text);
    comparer->has_other_wording |= has_same_result;
    step_over(comparer, record_is_closing(ours));
}

/* Notes the first difference of an older trace. Up to here the two sides were the same, so the
 * recomputed counts are the recorded ones too. */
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
    if (record_parse_body(comparer->in, &comparer->expected, &pool, &ours)) {
        if (is_drifting(comparer) && !record_is_closing(&ours))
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
static bool sees_closing(trace_reader *in, closing_kind kind, const comparison *closing)
{
    buffer body = {0};
    arena pool = {0};
    value ours;
    record_add_closing(&body, kind, closing->result, closing->counts);
    bool is_same = record_parse_body(in, &body, &pool, &ours) &&
                   record_matches((record_check){.in = in}, &ours);
    arena_free(&pool);
    buffer_free(&body);
    return is_same;
}

/* Steps to the closing record, and returns whether it follows from the recorded findings. If the
 * policy no longer loads, its gate is unknown, and a verdict under either gate is accepted. */
static bool read_closing(trace_comparer *comparer, closing_kind kind, const policy *rules,
                         comparison *recorded)
{
    begin_drifting(comparer);
    while (!reader_at_end(comparer->in) && !record_is_closing(reader_tree(comparer->in)))
        report_extra(comparer);
    recorded->counts = comparer->differences->recorded;
    for (gate_mode gate = GATE_STRICT; gate <= GATE_NO_FAIL; gate++) {
        recorded->result = gate_decide(gate, recorded->counts);
        if ((!rules || rules->gate == gate) && sees_closing(comparer->in, kind, recorded))
            return true;
    }
    return false;
}

/* Ends the comparison of an older trace, by deciding whether errata explain its differences. */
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
