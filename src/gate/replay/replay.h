/* Replay: judges the inputs that a trace holds again, with today's code, and compares.
 *
 * It reads no other file unless a pin names it. A forger can write anything in a trace and claim
 * any revision, so all that replay shows of findings is what it recomputed.
 *
 * Start at replay_trace(), in replay.c. judgement.c recomputes one document, run.c follows the
 * attempts of a run, and pins.c holds the inputs against the caller's. shown.h joins a replay to
 * its report, which text.c, json.c or the two html_ files write. */
#pragma once

#include "base/system/commit.h"
#include "gate/policy/policy.h"
#include "gate/trace/opening.h"
#include "gate/trace/run_reader.h"
#include "gate/validate/bundled.h"
#include "gate/validate/loaded_policy.h"

typedef struct replay_observer replay_observer;

/* What the caller knows from elsewhere. Each may be left out. */
typedef struct {
    const char *policy; /* with the files that it names, and its date if that is fixed */
    const char *document;
    const char *baseline, *baseline_project;
    const char *const *references; /* each is NAME=FILE, and NULL ends them */
    const char *input_format; /* by name: how the document was read, as --input-format says it */
    const char *as_of, *as_of_name; /* the date as it was typed, and the flag's name for an error */
    const char *last_hash;
    const char *commit; /* a revision in the current repository; it demands a recorded pass */
    bool require_pass;
    const char *signers;      /* a file of allowed signers, as ssh-keygen reads it */
    char *const *environment; /* for ssh-keygen and git; needed only with `signers` or `commit` */
    replay_observer *observer;
    const file_shelf *shelf; /* if set, the pinned files are looked for there and not on disk */
} replay_pins;

/* One input of a trace. */
typedef struct {
    shown name; /* the pin's, or else as recorded; a trace of 0.1.0 records none */
    digest sha256;
    bool is_pinned;
} replayed_input;

/* What replay found of one judged document. */
typedef struct {
    bool was_evaluated;
    verdict result, recorded_result; /* they differ only where errata explain it */
    finding_counts counts, recorded_counts;
    judging_options options;
    replayed_input policy, baseline, document;
    replayed_input references[LIMIT_REFERENCES]; /* as its options list them */
    bool are_references_pinned;                  /* each reference that a pin names matches */
    bool is_date_pinned, is_format_pinned, is_baseline_project_pinned;
    edition bundled;        /* the edition that the policy is, or extends */
    bool is_older_than_pin; /* the pin names no edition, and so means a newer one */
    bool fails_newest;  /* it passes only under the older edition; set only if a pass is required */
    shown waived_rules; /* their ids, with commas between */
    shown file, release;   /* in a run; the second is empty unless the document was released */
    bool is_change;        /* the document is the change of a gated run */
    commit_finding commit; /* set if a commit is pinned, and this is a change that passed */
} replayed_judgement;

/* Hears what is recomputed as that happens, and so before the trace is known to hold. */
struct replay_observer {
    finding_sink sink;
    void (*begin)(replay_observer *self, const policy *rules, const input *document);
    void (*end)(replay_observer *self, const replayed_judgement *judged);
    void (*see_record)(replay_observer *self, const value *record); /* of a run, as recorded */
};

/* What replay found of a whole trace. It is too large for the stack, so replay_trace() allocates
 * it, and the caller ends with memory_free(). */
typedef struct {
    divergences found;
    bool was_evaluated;
    shown signer; /* empty unless a signature was demanded and holds */

    /* The rest is set only if `was_evaluated`. */
    verdict result, recorded_result;
    size_t revision;
    bool is_legacy;         /* the trace is of vetbox 0.1.0 */
    bool has_other_wording; /* some recomputed message differs from the recorded one */
    errata_set errata;      /* those that explain a difference */
    shown superseded; /* the line that says so, if the verdict is no longer the recorded one */
    digest last_hash;
    bool is_hash_pinned;
    replayed_judgement judgements[LIMIT_OUTPUTS]; /* one; or those of a run's last attempt */
    size_t judgement_count;

    bool is_run;
    size_t attempts;
    run_tally tally;
} replay_result;

typedef struct {
    const char *path;
    span bytes; /* if there are any, they stand for the file, and `path` is only its name */
} trace_source;

/* Replays a trace. Returns NULL if there is no answer: a file is unreadable, is no trace, or needs
 * a newer vetbox or a plugin. `*culprit` is then the path that `error` is about, if it is about
 * one. */
replay_result *replay_trace(trace_source source, replay_pins pins, const registry *known,
                            const char **culprit, fault *error);

/* The change that the run's last attempt judged, or NULL. */
const replayed_judgement *replay_change(const replay_result *replayed);

/* How a trace fared, from the worst to the best. The middle three arise only for a trace of an
 * older revision. */
typedef enum {
    REPLAY_DIVERGED,
    REPLAY_SUPERSEDED, /* errata explain each difference, and the verdict is among them */
    REPLAY_CORRECTED,  /* errata explain each difference, and the verdict stands */
    REPLAY_REWORDED,   /* only messages differ */
    REPLAY_IDENTICAL,
} replay_outcome;

replay_outcome replay_outcome_of(const replay_result *replayed);

/* Whether the recorded verdict may be relied on. */
static inline bool replay_is_sound(const replay_result *replayed)
{
    return replay_outcome_of(replayed) >= REPLAY_CORRECTED;
}

/* The erratum at this index among those that explain the trace's differences. NULL past the last,
 * and for a trace that diverged. */
const erratum *replay_erratum_at(const replay_result *replayed, size_t index);

/* Why the trace is not sound: its first divergences, or that it is superseded. NULL past the last.
 */
const char *replay_problem_at(const replay_result *replayed, size_t index);

/* A trace is sound if its chain is intact, its results match and its pins hold. These two functions
 * answer for the first two. */
static inline bool replay_is_chain_intact(const replay_result *replayed)
{
    return replayed->found.count ? !replayed->found.has[DIVERGED_CHAIN] : replayed->was_evaluated;
}

static inline bool replay_do_results_match(const replay_result *replayed)
{
    return replayed->was_evaluated && !replayed->found.has[DIVERGED_RESULT] &&
           replayed->result == replayed->recorded_result;
}

static inline bool replay_are_messages_verified(const replay_result *replayed)
{
    return replay_do_results_match(replayed) && !replayed->is_legacy &&
           !replayed->has_other_wording && !errata_are_any(replayed->errata);
}
