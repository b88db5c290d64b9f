/* Steps through a trace's records, checking each one's link in the chain as it comes. */
#pragma once

#include "base/digest.h"
#include "gate/trace/divergence.h"
#include "gate/trace/lines.h"
#include "model/value.h"

typedef struct {
    line_reader lines;
    divergences *found;
    fault *error;
    bool failed; /* `error` says why reading cannot go on; it then looks as if the trace ended */

    /* The current record. */
    size_t number;
    span text; /* no bytes once the trace has ended */
    span body; /* what precedes `prev` and `hash`; empty unless they come last, as we write them */
    digest hash;   /* as claimed; empty if it has none */
    digest before; /* the same of the record before it */
    bool matches_hash;
    bool is_parsed, is_object;
    fault syntax_error;
    value tree;
    arena pool;
} trace_reader;

/* Opens a trace and reads its first record. The trace is in `descriptor`, which stays the caller's,
 * or in `bytes` if that is negative. This fails if the file is unreadable or is no trace at all.
 * Whatever it returns, the caller ends with reader_close(). */
bool reader_open(trace_reader *in, int descriptor, span bytes, divergences *found, fault *error);

void reader_advance(trace_reader *in);

static inline bool reader_at_end(const trace_reader *in)
{
    return !in->text.bytes;
}

/* The current record as a tree, or NULL if it is no JSON object. */
const value *reader_tree(trace_reader *in);

/* Stops reading because memory ran out. Returns false. */
bool reader_out_of_memory(trace_reader *in);

void reader_close(trace_reader *in);
