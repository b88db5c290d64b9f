/* The trace of a run. Its commands are never run again: every finding is recomputed, and each
 * release must be of a document that passed. */
#pragma once

#include "gate/replay/judgement.h"

/* Replays a run, with the reader after the header. Returns false if there is no answer. */
bool replay_run(const replaying *job);
