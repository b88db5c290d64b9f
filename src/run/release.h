/* Puts the bytes that passed at their release paths. */
#pragma once

#include "run/draft.h"
#include "run/records.h"

/* Fails if the output could not be released: its release path holds something other than a file, or
 * cannot be written. */
bool release_check(const gated_output *spec, fault *error);

/* Stages every release, then puts the trace in place, and only then the files. Whenever the process
 * dies, each path holds a whole file, and a new one has its trace. */
bool release_with_trace(draft *drafts, size_t count, trace_writer *trace, run_outcome overall,
                        fault *error);
