/* Reads the document of a gated change, which is one line of JSON with the results of its verify
 * commands, and then the diff. */
#pragma once

#include "model/reading.h"

bool change_read(span bytes, read_options options, arena *pool, reading *result, fault *error);
