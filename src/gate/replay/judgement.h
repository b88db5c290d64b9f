/* Recomputes one document's findings, from a trace of `validate` or from an output of a run. */
#pragma once

#include "gate/replay/pins.h"

/* A replay that is under way. */
typedef struct {
    trace_reader *in;
    const registry *known;
    pinned_inputs pinned;
    const char **culprit; /* gets the path that an error is about */
    replay_result *replayed;
} replaying;

/* Replays one judgement. The reader stands after the inputs in `opening`, which this may take over,
 * and is left after the record that closes the findings. In a run, a pin that does not match is
 * only noted in `judged`, since it may be meant for another output. Returns false if there is no
 * answer. */
bool replay_judgement(const replaying *job, trace_opening *opening, replayed_judgement *judged);
