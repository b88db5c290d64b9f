/* Buffered writing to a descriptor that the caller owns. Add to `pending`; the first failure is
 * remembered, so it is enough to check the final flush. */
#pragma once

#include "base/buffer.h"

/* Stands in place of a descriptor, for a caller that takes all of `pending` at the end. */
enum { OUTPUT_IN_MEMORY = -2 };

typedef struct {
    int descriptor;
    int failure; /* an errno value, or 0 */
    buffer pending;
} output;

/* Writes what is pending. Returns false, with errno set, if this or any earlier write failed. */
bool output_flush(output *out);

static inline void output_flush_if_full(output *out)
{
    if (out->pending.length >= (128 << 10) && out->descriptor != OUTPUT_IN_MEMORY)
        output_flush(out);
}

void output_free(output *out);
