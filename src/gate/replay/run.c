#include "gate/replay/run.h"

#include "base/pieces.h"
#include "formats/json_reader.h"
#include "gate/readers/readers.h"
#include "gate/trace/comparer.h"
#include "gate/trace/run_records.h"

static span id_in(const value *heading, span key)
{
    const value *id = value_get(heading, key);
    return value_is(id, VALUE_TEXT) ? value_span(id) : SPAN("");
}

/* Finds out whether the pinned commit is this change. A change's first line names its base and its
 * tree, and the rest is its diff. */
static bool check_commit(const replaying *job, span change, commit_finding *found)
{
    replay_pins pins = job->pinned.pins;
    span diff = change;
    arena pool = {0};
    value heading;
    *job->culprit = NULL;
    const char *line = arena_string(&pool, span_take_until(&diff, '\n'));
    if (!line)
        return fault_out_of_memory(job->in->error);
    bool ok = json_read(span_of(line), LIMIT_DEPTH, &pool, &heading, job->in->error) &&
              commit_check(pins.environment, pins.commit,
                           (claimed_change){id_in(&heading, SPAN("base")),
                                            id_in(&heading, SPAN("tree")), diff},
                           found, job->in->error);
    arena_free(&pool);
    return ok;
}

static bool replay_output(const replaying *job, const planned_output *listed,
                          replayed_judgement *judged)
{
    *judged = (replayed_judgement){.file = text_show(listed->file)};
    trace_opening opening = {.is_run = true};
    bool ok = !opening_read_output(job->in, listed->file, &opening) ||
              replay_judgement(job, &opening, judged);
    judged->is_change = judged->was_evaluated &&
                        judged->options.document_format == input_format_named(SPAN("change"));
    if (ok && judged->is_change && judged->result == VERDICT_PASS && job->pinned.pins.commit)
        ok = check_commit(job, input_bytes(&opening.document.source), &judged->commit);
    opening_free(&opening);
    return ok;
}

/* Every attempt that reaches the gate judges all the outputs, and the last one decides. `overall`
 * is as recorded, since that is what the run went by when it tried again or released. */
static bool replay_attempt(const replaying *job, const recorded_plan *planned, run_outcome *overall)
{
    replay_result *replayed = job->replayed;
    *overall = (run_outcome){.result = VERDICT_PASS};
    replayed->judgement_count = planned->output_count;
    replayed->attempts++;
    for (size_t i = 0; i < planned->output_count; i++) {
        replayed_judgement *judged = &replayed->judgements[i];
        if (!replay_output(job, &planned->outputs[i], judged))
            return false;
        run_outcome_add(overall, judged->recorded_result, judged->recorded_counts);
    }
    return true;
}

static void show_record(void *context, const value *record)
{
    replay_observer *observer = context;
    if (observer)
        observer->see_record(observer, record);
}

static bool replay_attempts(const replaying *job, const recorded_plan *planned,
                            run_outcome *overall)
{
    replay_result *replayed = job->replayed;
    record_watcher watcher = {show_record, job->pinned.pins.observer};
    *overall = run_outcome_unjudged(planned->output_count);
    for (size_t line = 0; overall->result != VERDICT_PASS && line != job->in->number;) {
        line = job->in->number;
        if (run_skip_commands(job->in, &replayed->tally, watcher)) {
            *overall = run_outcome_unjudged(planned->output_count);
            replayed->judgement_count = 0;
        }
        if (planned->output_count && replayed->attempts < planned->attempts &&
            run_reader_sees(job->in, "output") && !replay_attempt(job, planned, overall))
            return false;
    }
    return true;
}

static void replay_releases(const replaying *job, const recorded_plan *planned)
{
    for (size_t i = 0; i < planned->output_count; i++) {
        replayed_judgement *judged = &job->replayed->judgements[i];
        if (!planned->outputs[i].release.bytes)
            continue;
        run_expect_release(job->in, &planned->outputs[i], &judged->document.sha256);
        judged->release = text_show(planned->outputs[i].release);
    }
}

static bool holds_other_pins(replay_pins pins, const replayed_judgement *judged)
{
    return (!pins.policy || judged->policy.is_pinned) && (!pins.commit || judged->is_change) &&
           (!pins.baseline || judged->baseline.is_pinned) &&
           (!pins.references || judged->are_references_pinned) &&
           (!pins.baseline_project || judged->is_baseline_project_pinned) &&
           (!pins.input_format || judged->is_format_pinned) &&
           (!pins.as_of || judged->is_date_pinned);
}

/* Checks a run's pins. All must hold for one and the same output, and only a released one matches a
 * pinned document. */
static void check_pins(const replaying *job)
{
    replay_result *replayed = job->replayed;
    replay_pins pins = job->pinned.pins;
    const char *document = pins.document;
    bool has_document = !document;
    bool has_all = !document && holds_other_pins(pins, &(replayed_judgement){0});
    for (size_t i = 0; i < replayed->judgement_count; i++) {
        replayed_judgement *judged = &replayed->judgements[i];
        judged->document.is_pinned &= judged->release.text[0] != '\0';
        has_document |= judged->document.is_pinned;
        has_all |= (!document || judged->document.is_pinned) && holds_other_pins(pins, judged);
    }
    if (pins.commit && !replay_change(replayed))
        return;
    if (!has_document)
        diverge(&replayed->found, DIVERGED_PIN, 0, "this run did not release %s",
                text_quote(span_of(document)).text);
    else if (!has_all)
        diverge(&replayed->found, DIVERGED_PIN, 0, "this run did not judge %s by %s%s%s%s",
                document ? text_quote(span_of(document)).text : "any final output",
                pins.policy ? text_quote(span_of(pins.policy)).text : "its policy",
                pins.baseline || pins.baseline_project || pins.as_of
                    ? " with that baseline and date"
                    : "",
                pins.references ? " with those references" : "",
                pins.input_format ? " in that format" : "");
}

static verdict recomputed_verdict(const replay_result *replayed, run_outcome recorded)
{
    run_outcome overall = {.result = replayed->judgement_count ? VERDICT_PASS : recorded.result};
    for (size_t i = 0; i < replayed->judgement_count; i++)
        run_outcome_add(&overall, replayed->judgements[i].result, replayed->judgements[i].counts);
    return overall.result;
}

static void replay_ending(const replaying *job, const recorded_plan *planned, run_outcome overall)
{
    if (overall.result == VERDICT_PASS)
        replay_releases(job, planned);
    trace_comparer comparer;
    comparer_start(&comparer, job->in, TRACE_REVISION);
    comparer_finish(&comparer, CLOSING_VERDICT, overall.result, overall.counts, NULL);
    job->replayed->recorded_result = overall.result;
    job->replayed->result = recomputed_verdict(job->replayed, overall);
    job->replayed->was_evaluated = true;
    check_pins(job);
}

bool replay_run(const replaying *job)
{
    arena pool = {0};
    recorded_plan planned;
    run_outcome overall;
    bool has_plan = run_read_plan(job->in, &pool, &planned);
    bool ok = !has_plan || replay_attempts(job, &planned, &overall);
    if (ok && has_plan)
        replay_ending(job, &planned, overall);
    arena_free(&pool);
    return ok;
}
