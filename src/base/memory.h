/* The only door to the heap. The C tests replace memory.c to find leaks and to fail allocations. */
#pragma once

#include <stddef.h>

/* The size of a huge page. A block of at least half this size is put on such pages, where it can
 * be. */
enum { HUGE_PAGE_BYTES = 2 << 20 };

void *memory_alloc(size_t size);

/* Like realloc(): on failure returns NULL and leaves `block` as it was. */
void *memory_resize(void *block, size_t size);

void memory_free(void *block);
