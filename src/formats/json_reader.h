/* JSON as RFC 8259 defines it, except that repeated keys and lone surrogates are refused. */
#pragma once

#include "base/error.h"
#include "model/value.h"

/* Parses `source` into a tree, which lives in `pool` and points into it. `source` must be followed
 * by a NUL and be at most LIMIT_DOCUMENT_BYTES long. */
bool json_read(span source, size_t most_levels, arena *pool, value *root, fault *error);

/* The same for UTF-8 that was cut from a file, in which `lines_before` lines stand above it. The
 * first `skipped` bytes are not read, and count only for positions. */
bool json_read_part(span source, size_t skipped, uint32_t lines_before, arena *pool, value *root,
                    fault *error);
