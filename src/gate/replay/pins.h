/* Holds the inputs in a trace against those that the caller knows from elsewhere. */
#pragma once

#include "gate/replay/replay.h"
#include "gate/validate/loaded_policy.h"

/* The files that pins name. Each is read once, and held against every judgement. */
typedef struct {
    replay_pins pins;
    loaded_policy policy; /* this and the next two have no path unless they are pinned */
    input baseline, document;
    reference_set references;
    moment as_of; /* not valid if it is not pinned */
} pinned_inputs;

/* Reads the files that `pins` name. Whatever this returns, the caller ends with
 * pinned_inputs_free(). */
bool pinned_inputs_read(pinned_inputs *pinned, replay_pins pins, const registry *known,
                        const char **culprit, fault *error);
void pinned_inputs_free(pinned_inputs *pinned);

/* Notes in `judged` what each pin vouches for, and in `mismatches`, which may be NULL, why one does
 * not. Returns false if there is no answer. */
bool pinned_inputs_compare(const pinned_inputs *pinned, const trace_opening *opening,
                           replayed_judgement *judged, divergences *mismatches,
                           const char **culprit, fault *error);
