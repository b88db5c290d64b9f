/* Receives recomputed results, and holds the rest of a trace against them. */
#pragma once

#include "gate/trace/reader.h"
#include "gate/trace/record.h"

typedef struct {
    finding_sink sink;
    trace_reader *in;
    bool is_exact; /* if not, records are compared member by member and messages are left out */
    size_t findings;
    buffer expected;
} trace_comparer;

void comparer_start(trace_comparer *comparer, trace_reader *in, bool is_exact);

/* Compares the closing record and frees the comparer. After a verdict it reads the trace to its
 * end. */
void comparer_finish(trace_comparer *comparer, closing_kind kind, verdict result,
                     finding_counts counts);
