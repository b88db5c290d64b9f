/* Reads an input back out of its record. */
#pragma once

#include "gate/trace/reader.h"
#include "gate/trace/record.h"

typedef struct {
    input source;
    digest sha256; /* empty if the input was unreadable */
} recorded_input;

/* True if the current record claims to hold an input of that role. */
bool embedded_sees(const trace_reader *in, input_role role);

/* Steps over the record. Returns false, with a divergence, if it holds no input of that role. */
bool embedded_read(trace_reader *in, input_role role, recorded_input *recorded);
