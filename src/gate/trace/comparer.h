/* The comparer is a sink for recomputed findings, and checks each against the next record of a
 * trace.
 *
 * A trace of today's revision must have the same bytes. An older one may have other wording, and
 * other findings where errata explain them. */
#pragma once

#include "gate/policy/policy.h"
#include "gate/trace/drift.h"
#include "gate/trace/reader.h"
#include "gate/trace/record.h"

/* How a trace differs from its recomputation in the ways that are allowed. */
typedef struct {
    bool has_other_wording;
    errata_set errata; /* empty unless a result differs */

    /* The verdict and the counts to report as recorded. They differ from the recomputed ones only
     * where errata explain that. */
    verdict result;
    finding_counts counts;
} comparison;

typedef struct {
    finding_sink sink;
    trace_reader *in;
    bool is_older;
    bool has_other_wording;
    drift *differences; /* NULL unless some erratum is later than the trace */
    divergences *found; /* the reader's, or those that `differences` holds back */
    finding_counts counts;
    buffer expected; /* the body of the record that should come next */
} trace_comparer;

/* Starts comparing at the current record. `revision` is that of the trace. */
void comparer_start(trace_comparer *comparer, trace_reader *in, size_t revision);

/* Compares the closing record and frees the comparer. After a verdict it reads the trace to its
 * end. `rules` is NULL if the policy did not load. */
comparison comparer_finish(trace_comparer *comparer, closing_kind kind, verdict result,
                           finding_counts counts, const policy *rules);
