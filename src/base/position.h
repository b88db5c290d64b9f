/* Lines and columns, worked out from a byte offset only when someone asks. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

/* A place in a text. Both members count from 1, and columns are in characters. A zeroed position
 * means "nowhere". */
typedef struct {
    uint32_t line, column;
} position;

/* Counts from the start of `source`. For many offsets, use a locator. */
position position_at(span source, size_t offset);

/* Finds the positions of many offsets in one source, in any order, each in constant time. Set
 * `source`, and end with locator_free(). */
typedef struct {
    span source;
    buffer marks; /* the positions of evenly spaced offsets, as far as any was asked for */
} locator;

position locator_find(locator *index, size_t offset);
void locator_free(locator *index);
