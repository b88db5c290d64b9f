#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>

#if defined __linux__ && defined _GNU_SOURCE
#include <sys/mman.h>

/* Page faults are about half the cost of reading a large document, so a large block asks for huge
 * pages. Only whole, aligned ones can be had. The request is only advice, and may fail. */
void *memory_alloc(size_t size)
{
    if (size < HUGE_PAGE_BYTES / 2 || size > SIZE_MAX / 2)
        return malloc(size);
    size_t rounded = (size + HUGE_PAGE_BYTES - 1) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    void *block = aligned_alloc(HUGE_PAGE_BYTES, rounded);
    if (block)
        madvise(block, rounded, MADV_HUGEPAGE);
    return block;
}
#else
void *memory_alloc(size_t size)
{
    return malloc(size);
}
#endif

void *memory_resize(void *block, size_t size)
{
    return block ? realloc(block, size) : memory_alloc(size);
}

void memory_free(void *block)
{
    free(block);
}
