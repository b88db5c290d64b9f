/* What `replay` prints. */
#pragma once

#include "gate/replay/replay.h"

void replay_add_text(buffer *out, const replay_result *replayed);

/* Adds the JSON. With no answer, `replayed` is NULL and `error` says why. */
void replay_add_json(buffer *out, const replay_result *replayed, const fault *error);

/* The flag that vouches for the whole trace, by its hash or its signature, or NULL. */
static inline const char *flag_that_pins_all(const replay_result *replayed)
{
    if (replayed->is_hash_pinned)
        return "expect";
    return replayed->signer.text[0] ? "signers" : NULL;
}

static inline bool is_vouched_for(const replay_result *replayed, const replayed_input *source)
{
    return replay_outcome_of(replayed) != REPLAY_DIVERGED &&
           (source->is_pinned || flag_that_pins_all(replayed));
}
