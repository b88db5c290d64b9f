/* SHA-256, as lower-case hexadecimal. */
#pragma once

#include "base/span.h"

#include <nettle/sha2.h>

enum { DIGEST_LENGTH = 2 * SHA256_DIGEST_SIZE };

typedef struct {
    char hex[DIGEST_LENGTH + 1];
} digest;

/* Hashes bytes that come in pieces. */
typedef struct sha256_ctx digester;

void digester_start(digester *state);
void digester_add(digester *state, span bytes);
digest digester_finish(digester *state);

digest digest_of(span bytes);

/* False unless `text` is a digest as these functions spell one. */
bool digest_parse(span text, digest *hash);

static inline span digest_span(const digest *hash)
{
    return (span){hash->hex, DIGEST_LENGTH};
}
