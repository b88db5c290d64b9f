/* Findings that one thread keeps until it is their turn to be reported. They lose their pointers
 * into the tree, which is gone by then. */
#pragma once

#include "model/finding.h"

/* A sink that keeps a copy of each finding. */
typedef struct {
    finding_sink sink;
    buffer findings, texts;
    arena summaries; /* the measures and the offenders */
    size_t summary_bytes;
} recording;

recording recording_start(bool wants_passes, bool wants_offenders);

/* The bytes of memory that it holds. */
size_t recording_size(const recording *kept);

/* Gives each finding to the sinks, and frees the recording. Returns false if memory ran out while
 * it was made; the sinks then get none. */
bool recording_play(recording *kept, finding_sink *const *sinks, size_t sink_count);
