/* Resolving the addresses in $id, $ref and $schema. A URL is resolved as RFC 3986 says, but may
 * hold any character. An address without a scheme is a file, which is named as any other attachment
 * of a policy is. */
#pragma once

#include "model/check.h"

/* A reference that has been resolved, split at its #. */
typedef struct {
    span address;  /* followed by a NUL */
    span fragment; /* decoded, and without its # */
} uri;

bool uri_has_scheme(span text);

/* Resolves a reference against the address `base`, which ends in a NUL. The result lives in the
 * setup's pool. */
bool uri_resolve(span base, span reference, check_setup *setup, uri *result);

/* Undoes escapes such as %20. */
bool uri_decode(span text, arena *pool, span *decoded, fault *error);
