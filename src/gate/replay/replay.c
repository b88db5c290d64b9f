#include "gate/replay/replay.h"

#include "base/memory.h"
#include "base/system/file.h"
#include "base/system/signature.h"
#include "gate/replay/run.h"

#include <stdio.h>
#include <unistd.h>

static void check_pass(replay_result *replayed)
{
    /* A superseded trace is refused as it is, and its own line says more than this one would. */
    if (replayed->result != replayed->recorded_result)
        return;
    if (replayed->result != VERDICT_PASS) {
        diverge(&replayed->found, DIVERGED_PIN, 0, "a pass is required, but the verdict is '%s'",
                verdict_name(replayed->result));
        return;
    }
    for (size_t i = 0; i < replayed->judgement_count; i++) {
        const replayed_judgement *judged = &replayed->judgements[i];
        const bundled_policy *bundled = judged->bundled.of;
        if (judged->fails_newest)
            diverge(&replayed->found, DIVERGED_PIN, 0,
                    "a pass is required, but %s passed under edition %zu of " BUNDLED_PREFIX
                    "%s and does not pass under the newest, edition %zu; validate it again",
                    replayed->is_run ? judged->file.text : "the document", judged->bundled.number,
                    bundled->name, bundled->edition_count);
    }
}

const replayed_judgement *replay_change(const replay_result *replayed)
{
    size_t count = replayed->judgement_count;
    return count && replayed->judgements[count - 1].is_change ? &replayed->judgements[count - 1]
                                                              : NULL;
}

static void check_commit(const char *revision, replay_result *replayed)
{
    const replayed_judgement *change = replay_change(replayed);
    shown name = text_quote(span_of(revision));
    if (!change || replayed->recorded_result != VERDICT_PASS)
        diverge(&replayed->found, DIVERGED_PIN, 0, "%s is no commit of this trace, in which %s",
                name.text, change ? "the change did not pass" : "no gated run judged a change");
    else if (change->result == VERDICT_PASS && !change->commit.is_the_change)
        diverge(&replayed->found, DIVERGED_PIN, 0, "%s is not the change that passed: %s",
                name.text, change->commit.complaint.message);
}

/* Checks the pins that concern the whole trace and not one input. */
static void check_outcome_pins(replay_pins pins, replay_result *replayed)
{
    span last = span_of(replayed->last_hash.hex);
    if (pins.last_hash) {
        span wanted = span_of(pins.last_hash);
        replayed->is_hash_pinned = last.length && span_equals_ignoring_case(wanted, last);
        if (!replayed->is_hash_pinned)
            diverge(&replayed->found, DIVERGED_PIN, 0, "the last hash is %s, not the expected %s%s",
                    text_quote(last).text, text_quote(wanted).text,
                    wanted.length == DIGEST_LENGTH ? "" : "; give all 64 digits");
    }
    if (pins.commit)
        check_commit(pins.commit, replayed);
    if (pins.require_pass)
        check_pass(replayed);
}

static void conclude(replay_pins pins, replay_result *replayed)
{
    if (replayed->result != replayed->recorded_result)
        snprintf(replayed->superseded.text, sizeof replayed->superseded.text,
                 "SUPERSEDED: chain intact; recorded as %s, now %s",
                 verdict_name(replayed->recorded_result), verdict_name(replayed->result));
    check_outcome_pins(pins, replayed);
}

static bool replay_validation(const replaying *job, trace_opening *opening)
{
    replay_result *replayed = job->replayed;
    replayed_judgement *judged = &replayed->judgements[0];
    if (!replay_judgement(job, opening, judged))
        return false;
    replayed->judgement_count = 1;
    replayed->result = judged->result;
    replayed->recorded_result = judged->recorded_result;
    replayed->was_evaluated = judged->was_evaluated;
    return true;
}

static void note_opening(const trace_opening *opening, replay_result *replayed)
{
    replayed->revision = opening->revision;
    replayed->is_legacy = opening->is_legacy;
    replayed->is_run = opening->is_run;
}

static bool replay_records(replaying *job, replay_pins pins)
{
    trace_reader *in = job->in;
    trace_opening opening = {0};
    bool ok = pinned_inputs_read(&job->pinned, pins, job->known, job->culprit, in->error);
    if (ok && opening_read(in, job->known, &opening)) {
        note_opening(&opening, job->replayed);
        ok = opening.is_run ? replay_run(job) : replay_validation(job, &opening);
    }
    /* With nothing to evaluate, the rest of the chain is still worth checking. */
    while (ok && !in->failed && !reader_at_end(in))
        reader_advance(in);
    job->replayed->last_hash = in->hash;
    if (job->replayed->was_evaluated)
        conclude(pins, job->replayed);
    opening_free(&opening);
    pinned_inputs_free(&job->pinned);
    return ok && !in->failed;
}

static bool check_signature(const char *path, int trace, replay_pins pins, replay_result *replayed,
                            fault *error)
{
    signature_finding signature;
    if (trace < 0 || strcmp(path, "-") == 0)
        return fault_set(error, "a signature lies beside its trace, so name the trace's file");
    if (!signature_check(pins.environment, pins.signers, path, trace, &signature, error))
        return false;
    if (signature.is_good)
        replayed->signer = signature.signer;
    else
        diverge(&replayed->found, DIVERGED_PIN, 0, "%s", signature.complaint.message);
    return true;
}

/* Opens the trace. A signed one is read twice, and its file could change in between, so that gets a
 * private copy. */
static int open_trace(const char *path, bool is_read_twice)
{
    if (!is_read_twice)
        return file_open(path);
    SCOPED_DESCRIPTOR original = file_open(path);
    int copy = original >= 0 ? file_open_temporary() : -1;
    if (copy < 0 || (file_copy_rest(original, copy) && lseek(copy, 0, SEEK_SET) == 0))
        return copy;
    close_descriptor(&copy);
    return -1;
}

static bool replay_source(trace_source source, replay_pins pins, replaying *job, fault *error)
{
    SCOPED_DESCRIPTOR trace = source.bytes.bytes ? -1 : open_trace(source.path, pins.signers);
    if (!source.bytes.bytes && trace < 0)
        return fault_from_errno(error, "cannot read the file");
    replay_result *replayed = job->replayed;
    bool ok = reader_open(job->in, trace, source.bytes, &replayed->found, error) &&
              replay_records(job, pins) &&
              (!pins.signers || check_signature(source.path, trace, pins, replayed, error));
    reader_close(job->in);
    return ok;
}

replay_result *replay_trace(trace_source source, replay_pins pins, const registry *known,
                            const char **culprit, fault *error)
{
    *culprit = source.path;
    replay_result *replayed = memory_alloc(sizeof *replayed);
    if (!replayed) {
        fault_out_of_memory(error);
        return NULL;
    }
    memset(replayed, 0, sizeof *replayed);
    trace_reader in;
    replaying job = {.in = &in, .known = known, .culprit = culprit, .replayed = replayed};
    if (replay_source(source, pins, &job, error))
        return replayed;
    memory_free(replayed);
    return NULL;
}

replay_outcome replay_outcome_of(const replay_result *replayed)
{
    if (!replayed->was_evaluated || replayed->found.count)
        return REPLAY_DIVERGED;
    if (replayed->result != replayed->recorded_result)
        return REPLAY_SUPERSEDED;
    if (errata_are_any(replayed->errata))
        return REPLAY_CORRECTED;
    return replay_are_messages_verified(replayed) ? REPLAY_IDENTICAL : REPLAY_REWORDED;
}

const erratum *replay_erratum_at(const replay_result *replayed, size_t index)
{
    for (size_t id = 0; id < LIMIT_ERRATA && replay_outcome_of(replayed) != REPLAY_DIVERGED; id++)
        if (errata_have(replayed->errata, id) && index-- == 0)
            return &errata[id];
    return NULL;
}

const char *replay_problem_at(const replay_result *replayed, size_t index)
{
    if (index < divergences_shown(&replayed->found))
        return replayed->found.shown[index].message;
    bool is_superseded = replay_outcome_of(replayed) == REPLAY_SUPERSEDED;
    return index == 0 && is_superseded ? replayed->superseded.text : NULL;
}
