#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* Page faults are about half the cost of reading a large document. This is only advice, so its
 * failure changes nothing. */
static void *ask_for_huge_pages(void *block, size_t size)
{
#ifdef MADV_HUGEPAGE
    if (block)
        madvise(block, size, MADV_HUGEPAGE);
#else
    (void)size;
#endif
    return block;
}

/* Only whole, aligned huge pages can be had, so a large block is made of nothing else. */
void *memory_alloc(size_t size)
{
    if (size < HUGE_PAGE_BYTES / 2 || size > SIZE_MAX / 2)
        return malloc(size);
    size_t rounded = (size + HUGE_PAGE_BYTES - 1) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    return ask_for_huge_pages(aligned_alloc(HUGE_PAGE_BYTES, rounded), rounded);
}

void *memory_resize(void *block, size_t size)
{
    return block ? realloc(block, size) : memory_alloc(size);
}

void memory_free(void *block)
{
    free(block);
}
