/* Recomputes a trace from the inputs that it holds. It reads no other file unless a pin names it.
 */
#pragma once

#include "gate/policy/policy.h"
#include "gate/trace/opening.h"
#include "gate/trace/run_reader.h"

typedef struct replay_observer replay_observer;

/* What the caller knows from elsewhere. Each may be left out. */
typedef struct {
    const char *policy; /* with the files that it names, and its date if that is fixed */
    const char *document;
    const char *baseline;
    moment as_of;
    const char *last_hash;
    bool require_pass;
    const char *signers;      /* a file of allowed signers, as ssh-keygen reads it */
    char *const *environment; /* for ssh-keygen; needed only with `signers` */
    replay_observer *observer;
} replay_pins;

typedef struct {
    shown name; /* the pin's, or else as recorded; a trace of 0.1.0 records none */
    digest sha256;
    bool is_pinned;
} replayed_input;

typedef struct {
    bool was_evaluated;
    verdict result;
    finding_counts counts;
    judging_options options;
    replayed_input policy, baseline, document;
    bool is_date_pinned;
    shown waived_rules;
    shown file, release; /* in a run; the second is empty unless the document was released */
} replayed_judgement;

/* Hears what is recomputed as that happens, and so before the trace is known to hold. */
struct replay_observer {
    finding_sink sink;
    void (*begin)(replay_observer *self, const policy *rules, const input *document);
    void (*end)(replay_observer *self, const replayed_judgement *judged);
    void (*see_record)(replay_observer *self, const value *record); /* of a run, as recorded */
};

typedef struct {
    divergences found;
    bool was_evaluated;
    shown signer; /* empty unless a signature was demanded and holds */

    /* The rest holds only if it was evaluated. */
    verdict result;
    size_t revision;
    bool is_legacy;
    bool messages_verified;
    digest last_hash;
    bool is_hash_pinned;
    replayed_judgement judgements[LIMIT_OUTPUTS]; /* one; or those of a run's last attempt */
    size_t judgement_count;

    bool is_run;
    size_t attempts;
    run_tally tally;
} replay_result;

/* Returns false if there is no answer: a file is unreadable, is no trace, or needs a newer vetbox
 * or a plugin. `*culprit` is then the path that `error` is about. */
bool replay_trace(const char *path, replay_pins pins, const registry *known,
                  replay_result *replayed, const char **culprit, fault *error);

bool replay_is_sound(const replay_result *replayed);

/* Two parts of being sound. Pins are the third. */
static inline bool replay_is_chain_intact(const replay_result *replayed)
{
    return replayed->found.count ? !replayed->found.has[DIVERGED_CHAIN] : replayed->was_evaluated;
}

static inline bool replay_do_results_match(const replay_result *replayed)
{
    return replayed->was_evaluated && !replayed->found.has[DIVERGED_RESULT];
}
