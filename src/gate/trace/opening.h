/* The records that open a trace: its header and the inputs to evaluate again. */
#pragma once

#include "gate/trace/embedded.h"
#include "model/reference.h"

/* A file that the policy named. */
typedef struct recorded_attachment {
    struct recorded_attachment *next;
    recorded_input file;
} recorded_attachment;

/* What the opening records hold. It starts zeroed, and ends with opening_free(). */
typedef struct {
    size_t revision;
    bool is_legacy; /* vetbox 0.1.0 wrote it, and kept the inputs' values but not their bytes */
    bool is_run;    /* then options and inputs come with each output */
    judging_options options;
    const char *columns[LIMIT_COLUMN_FLAGS + 1]; /* those of `options`, as an input takes them */
    recorded_input policy, baseline, document;
    reference_set references;
    digest reference_digests[LIMIT_REFERENCES];
    recorded_attachment *attachments;
    arena pool;
} trace_opening;

/* Reads the header and the inputs, and leaves the reader at the first finding. Returns false if
 * there is nothing to evaluate: then either the reader has failed, or a divergence says why. */
bool opening_read(trace_reader *in, const registry *known, trace_opening *opening);

/* The same for the records that open one output of a run. */
bool opening_read_output(trace_reader *in, span file, trace_opening *opening);

void opening_free(trace_opening *opening);
