/* Reads an input, such as the document or the policy, back out of the record that embeds it. */
#pragma once

#include "gate/trace/reader.h"
#include "gate/trace/record.h"

typedef struct {
    input source;
    digest sha256; /* empty if the input was unreadable */
} recorded_input;

/* True if the current record claims to hold an input of that role. */
bool embedded_sees(const trace_reader *in, input_role role);

/* Takes the input out of the current record, and steps over that. Returns false, with a divergence,
 * if the record holds no input of that role. */
bool embedded_read(trace_reader *in, input_role role, recorded_input *recorded);
