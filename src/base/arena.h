/* Arenas: many allocations that are freed together. A zeroed arena is empty and ready. */
#pragma once

#include "base/macros.h"
#include "base/span.h"

#include <stdarg.h>

typedef struct arena_chunk arena_chunk;

typedef struct {
    arena_chunk *newest;
    size_t used; /* bytes of the newest chunk */
} arena;

/* Allocate a block, a zeroed array, and a copy of `text` with a NUL after it. Each returns NULL
 * when memory runs out. Blocks are aligned to 16 bytes. */
void *arena_alloc(arena *pool, size_t size);
void *arena_zeroed(arena *pool, size_t count, size_t size);
char *arena_string(arena *pool, span text);

/* Format a string in the arena, as sprintf() would. They return NULL when memory runs out. */
char *arena_printf(arena *pool, const char *format, ...) PRINTF_LIKE(2);
char *arena_vprintf(arena *pool, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Forgets every allocation, but keeps the newest chunk for reuse. */
void arena_reset(arena *pool);
void arena_free(arena *pool);
