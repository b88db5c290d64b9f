/* Seals records into a hash chain as they are written.
 *
 * Add a record's body, which is its JSON without the closing brace, to chain_body(), then seal it.
 */
#pragma once

#include "base/digest.h"
#include "base/system/output.h"

/* In place of a descriptor, for a caller that wants the hashes and not the records. */
enum { CHAIN_ONLY_HASHED = -1 };

typedef struct {
    output out;
    size_t hashed;
    digester state;
    digest last; /* empty before the first record */
} chain;

void chain_start(chain *links, int descriptor);

static inline buffer *chain_body(chain *links)
{
    return &links->out.pending;
}

/* Lets go of the part of a long body that has been added so far. */
void chain_spill(chain *links);

/* Adds `prev`, `hash` and the end of the line. */
void chain_seal(chain *links);

void chain_free(chain *links);
