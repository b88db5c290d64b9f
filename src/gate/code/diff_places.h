/* From an offset in a diff to the file and the line that it changes. */
#pragma once

#include "model/finding.h"

/* The lines that the offsets from this place's up to the next one's stand for. The place of a
 * file's header has no lines. */
typedef struct {
    uint32_t offset;
    uint32_t line, removed_line; /* as in changed_line */
} diff_place;

/* Places are added in the order of their offsets. */
static inline void diff_places_add(buffer *places, diff_place place)
{
    buffer_add(places, (span){(const char *)&place, sizeof place});
}

/* Gives `source` a map in `pool`. Returns false when memory runs out. */
bool diff_places_attach(const buffer *places, value files, arena *pool, value_source *source);
