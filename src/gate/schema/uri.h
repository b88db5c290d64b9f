/* The addresses of schemas. One without a scheme is a file, named as an attachment is. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    span address;  /* followed by a NUL */
    span fragment; /* decoded, and without its # */
} uri;

bool uri_has_scheme(span text);

/* `base` is an address. The result lives in `pool`. */
bool uri_resolve(span base, span reference, arena *pool, uri *result, fault *error);

/* Undoes escapes such as %20. */
bool uri_decode(span text, arena *pool, span *decoded, fault *error);
