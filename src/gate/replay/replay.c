#include "gate/replay/replay.h"

#include "base/system/file.h"
#include "base/system/signature.h"
#include "gate/replay/run.h"

#include <unistd.h>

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
    if (pins.require_pass && replayed->result != VERDICT_PASS)
        diverge(&replayed->found, DIVERGED_PIN, 0, "a pass is required, but the verdict is '%s'",
                verdict_name(replayed->result));
}

static bool replay_validation(const replaying *job, trace_opening *opening)
{
    replay_result *replayed = job->replayed;
    replayed_judgement *judged = &replayed->judgements[0];
    if (!replay_judgement(job, opening, judged))
        return false;
    replayed->judgement_count = 1;
    replayed->result = judged->result;
    replayed->was_evaluated = judged->was_evaluated;
    return true;
}

static void note_opening(const trace_opening *opening, replay_result *replayed)
{
    replayed->revision = opening->revision;
    replayed->is_legacy = opening->is_legacy;
    replayed->messages_verified = !opening->is_legacy && opening->revision >= TRACE_REVISION;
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
        check_outcome_pins(pins, job->replayed);
    opening_free(&opening);
    pinned_inputs_free(&job->pinned);
    return ok && !in->failed;
}

static bool check_signature(const char *path, int trace, replay_pins pins, replay_result *replayed,
                            fault *error)
{
    signature_finding signature;
    if (strcmp(path, "-") == 0)
        return fault_set(error, "a signature lies beside its trace, so name the trace's file");
    if (!signature_check(pins.environment, pins.signers, path, trace, &signature, error))
        return false;
    if (signature.is_good)
        replayed->signer = signature.signer;
    else
        diverge(&replayed->found, DIVERGED_PIN, 0, "%s", signature.complaint.message);
    return true;
}

/* A signed trace is read twice, and the file could change in between. A private copy cannot. */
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

bool replay_trace(const char *path, replay_pins pins, const registry *known,
                  replay_result *replayed, const char **culprit, fault *error)
{
    *replayed = (replay_result){0};
    *culprit = path;
    SCOPED_DESCRIPTOR trace = open_trace(path, pins.signers);
    if (trace < 0)
        return fault_from_errno(error, "cannot read the file");
    trace_reader in;
    replaying job = {.in = &in, .known = known, .culprit = culprit, .replayed = replayed};
    bool ok = reader_open(&in, trace, &replayed->found, error) && replay_records(&job, pins) &&
              (!pins.signers || check_signature(path, trace, pins, replayed, error));
    reader_close(&in);
    return ok;
}

bool replay_is_sound(const replay_result *replayed)
{
    return replayed->was_evaluated && replayed->found.count == 0;
}
