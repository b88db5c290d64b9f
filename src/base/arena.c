#include "base/arena.h"

#include "base/buffer.h"
#include "base/memory.h"

#include <stdalign.h>
#include <stdint.h>

/* Each compiler has its own way to say that AddressSanitizer is on. */
#ifndef __has_feature
#define __has_feature(name) 0 /* NOLINT(bugprone-reserved-identifier) */
#endif

#if defined __SANITIZE_ADDRESS__ || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

enum { ALIGNMENT = 16 };

/* For a test, each block gets a chunk of its own, so that each can be made to fail. */
#ifdef ARENA_UNPOOLED
enum { FIRST_CHUNK_BYTES = ALIGNMENT, LARGEST_CHUNK_BYTES = ALIGNMENT };
#else
enum { FIRST_CHUNK_BYTES = 8 << 10, LARGEST_CHUNK_BYTES = 32 << 20 };
#endif

struct arena_chunk {
    arena_chunk *older;
    size_t capacity;
    alignas(ALIGNMENT) char bytes[];
};

/* Each size of chunk is four times the last, but the one just below a huge page is left out. To
 * touch its small pages one by one takes longer than to clear a whole huge page. */
static size_t next_chunk_size(size_t size)
{
    return size * 16 == HUGE_PAGE_BYTES ? HUGE_PAGE_BYTES : size * 4;
}

static bool add_chunk(arena *pool, size_t at_least)
{
    size_t size = FIRST_CHUNK_BYTES;
    size_t last_size = pool->newest ? sizeof(arena_chunk) + pool->newest->capacity : 0;
    while (size < LARGEST_CHUNK_BYTES && (size <= last_size || size < 4 * at_least))
        size = next_chunk_size(size);
    size_t capacity = size - sizeof(arena_chunk) > at_least ? size - sizeof(arena_chunk) : at_least;
    arena_chunk *chunk = memory_alloc(sizeof *chunk + capacity);
    if (!chunk)
        return false;
    chunk->older = pool->newest;
    chunk->capacity = capacity;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, capacity);
    *pool = (arena){.newest = chunk};
    return true;
}

void *arena_alloc(arena *pool, size_t size)
{
    if (size > SIZE_MAX / 8)
        return NULL;
    size_t padded = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    bool fits = pool->newest && padded <= pool->newest->capacity - pool->used;
    if (!fits && !add_chunk(pool, padded))
        return NULL;
    char *block = pool->newest->bytes + pool->used;
    pool->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

void *arena_zeroed(arena *pool, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        return NULL;
    void *block = arena_alloc(pool, total);
    return block ? memset(block, 0, total) : NULL;
}

char *arena_string(arena *pool, span text)
{
    char *copy = arena_alloc(pool, text.length + 1);
    if (!copy)
        return NULL;
    if (text.length)
        memcpy(copy, text.bytes, text.length);
    copy[text.length] = '\0';
    return copy;
}

char *arena_vprintf(arena *pool, const char *format, va_list arguments)
{
    buffer text = {0};
    buffer_vprintf(&text, format, arguments);
    char *copy = text.failed ? NULL : arena_string(pool, buffer_span(&text));
    buffer_free(&text);
    return copy;
}

char *arena_printf(arena *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(pool, format, arguments);
    va_end(arguments);
    return text;
}

static void free_chunks(arena_chunk *chunk)
{
    while (chunk) {
        arena_chunk *older = chunk->older;
        ASAN_UNPOISON_MEMORY_REGION(chunk->bytes, chunk->capacity);
        memory_free(chunk);
        chunk = older;
    }
}

void arena_reset(arena *pool)
{
    if (!pool->newest)
        return;
    free_chunks(pool->newest->older);
    pool->newest->older = NULL;
    ASAN_POISON_MEMORY_REGION(pool->newest->bytes, pool->used);
    pool->used = 0;
}

void arena_free(arena *pool)
{
    free_chunks(pool->newest);
    *pool = (arena){0};
}
