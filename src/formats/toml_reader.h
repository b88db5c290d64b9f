/* TOML 1.0, except that `nan` and `inf` are refused. */
#pragma once

#include "base/error.h"
#include "model/value.h"

/* Parses `source` into a tree, which lives in `pool` and points into it. `source` must be followed
 * by a NUL and be at most LIMIT_DOCUMENT_BYTES long. */
bool toml_read(span source, arena *pool, value *root, fault *error);
