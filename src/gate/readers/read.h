/* From an input's bytes to the tree. */
#pragma once

#include "model/reading.h"

/* Runs the reader of the input's format. The result lives in `pool` and points into the input, so
 * both must outlast it. JSON Lines are not one tree, and are refused here. */
bool read_input(const input *in, read_options options, arena *pool, reading *result, fault *error);

/* Like read_input() with no options, for a caller that needs only the values. The reader notes
 * errata in `met`, which may be NULL. */
bool read_tree(const input *in, errata_set *met, arena *pool, value *root, fault *error);
