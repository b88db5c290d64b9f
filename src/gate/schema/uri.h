/* Resolving the addresses in $id, $ref and $schema. An address without a scheme is a file, which is
 * named as any other attachment of a policy is. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* A reference that has been resolved, split at its #. */
typedef struct {
    span address;  /* followed by a NUL */
    span fragment; /* decoded, and without its # */
} uri;

bool uri_has_scheme(span text);

/* Resolves a reference against the address `base`, which ends in a NUL. The result lives in
 * `pool`. */
bool uri_resolve(span base, span reference, arena *pool, uri *result, fault *error);

/* Undoes escapes such as %20. */
bool uri_decode(span text, arena *pool, span *decoded, fault *error);
