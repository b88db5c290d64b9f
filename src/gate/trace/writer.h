/* Writes a trace and puts it in place whole. */
#pragma once

#include "base/system/signature.h"
#include "base/system/staged_file.h"
#include "gate/trace/backlog.h"

/* Where a trace goes. In a `folder`, it is named by its hash. If `file` is set too, that gets a
 * copy. */
typedef struct {
    const char *file;
    const char *folder;
    const trace_signer *signer; /* may be NULL */
    buffer *bytes;   /* in place of all of those: gets the trace, for the caller to free */
    bool is_durable; /* a power cut must not lose it */
} trace_destination;

/* Refuses a destination at which a trace would replace or remove the file at `input_path`. */
bool trace_destination_spares(trace_destination where, const char *input_path, fault *error);

typedef struct {
    finding_sink sink;
    trace_destination where;
    staged_file file, copy;
    chain links;
    backlog waiting;
    size_t findings;  /* how many have been written of the current document */
    bool may_replace; /* an earlier trace at `where.file` is to be removed if this one fails */
    buffer path;      /* once finished */
} trace_writer;

/* Writes `header`, with this vetbox's revision and version. Whatever this returns, the caller ends
 * with trace_close(). */
bool trace_open(trace_writer *trace, trace_destination where, const trace_header *header,
                fault *error);

/* Records the inputs, after which the findings go to `sink`. `inputs` must last until the output or
 * the trace ends. */
void trace_add_inputs(trace_writer *trace, input_set inputs, bool may_use_thread);

/* In a run, these stand before an output's inputs and after its findings. */
void trace_begin_output(trace_writer *trace, span file, const judging_options *options);
void trace_end_output(trace_writer *trace, verdict result, finding_counts counts);

/* Writes the verdict and puts the trace in place. A trace that cannot be signed as asked is not put
 * in place. */
bool trace_finish(trace_writer *trace, verdict result, finding_counts counts, fault *error);

/* Frees the writer. If the trace was not finished, this also removes the earlier one at its path:
 * yesterday's pass must not stand in for a run that left no record. */
void trace_close(trace_writer *trace);
