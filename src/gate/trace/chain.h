/* Seals records into a hash chain as they are written.
 *
 * Add a record's body, which is its JSON without the closing brace, to chain_body(), then seal it.
 */
#pragma once

#include "base/digest.h"
#include "base/system/output.h"

/* Stands in place of a descriptor, for a caller that wants the hashes and not the records. */
enum { CHAIN_ONLY_HASHED = -1 };

typedef struct {
    output out;
    size_t hashed; /* how many of the pending bytes have been hashed */
    digester state;
    digest last; /* empty before the first record */
} chain;

void chain_start(chain *links, int descriptor);

static inline buffer *chain_body(chain *links)
{
    return &links->out.pending;
}

/* Hashes and writes what has been added of a long body, so that it need not all be in memory. */
void chain_spill(chain *links);

/* Completes the record: adds `prev`, `hash` and the end of the line. */
void chain_seal(chain *links);

void chain_free(chain *links);
