/* JSON Lines: each line that is not blank is a document of its own. */
#pragma once

#include "model/reading.h"

/* A place in the lines. To start, set `rest` to the whole text, which is UTF-8. */
typedef struct {
    span rest;
    uint32_t lines_passed;
} json_lines;

/* Passes over blank lines, and says whether a document follows. */
bool json_lines_has_next(json_lines *in);

/* Reads the next line. The result lives in `pool` alone. After an error, the line after it can
 * still be read. */
bool json_lines_read(json_lines *in, arena *pool, reading *result, fault *error);

/* The number of lines, blank ones included. */
size_t json_lines_count(span text);
