/* The records of a run that replay recomputes: its releases, and its outcome. */
#pragma once

#include "gate/trace/record.h"

/* Adds the two members that name an output. `release` has no bytes if there is none. */
void run_add_file_and_release(buffer *out, span file, span release);

/* Adds the body of a release. Both paths are as the configuration spells them. */
void run_add_release(buffer *out, span file, span release, const digest *sha256);

/* A run's verdict is the worst of its last attempt, and its counts are that attempt's sums. */
typedef struct {
    verdict result;
    finding_counts counts;
} run_outcome;

/* The outcome of a run whose outputs were not judged after its last command. */
run_outcome run_outcome_unjudged(size_t output_count);

void run_outcome_add(run_outcome *overall, verdict result, finding_counts counts);
