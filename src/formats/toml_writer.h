/* A tree as TOML, for a policy that a program has built. A trace holds every policy as a file, so
 * that the command can replay and pin it. */
#pragma once

#include "base/error.h"
#include "model/value.h"

/* Adds one line for each member of `root`, with all below it inline. {"$date": TEXT} becomes a date
 * or a time. Fails if `root` is no object or holds null, which TOML cannot spell. Traces rest on
 * this spelling. */
bool toml_add_document(buffer *out, const value *root, fault *error);
