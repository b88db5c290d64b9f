/* Receives recomputed results, and holds the rest of a trace against them.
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

    /* As recorded. They are the recomputed ones unless errata explain the difference. */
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
    buffer expected;
} trace_comparer;

void comparer_start(trace_comparer *comparer, trace_reader *in, size_t revision);

/* Compares the closing record and frees the comparer. After a verdict it reads the trace to its
 * end. `rules` is NULL if the policy did not load. */
comparison comparer_finish(trace_comparer *comparer, closing_kind kind, verdict result,
                           finding_counts counts, const policy *rules);
