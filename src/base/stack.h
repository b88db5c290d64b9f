/* How much stack the library needs. Every recursion over input is bounded by one of the limits in
 * limits.h, so the need is bounded too. tests/unit/test_stack.c measures the deepest cases. */
#pragma once

/* The most that one call of the library uses, apart from the frames of plugins. It holds for gcc
 * and clang from -O0 to -O3, but not under a sanitizer, which makes every frame larger. */
#define LIMIT_STACK_BYTES (3 << 20)

/* The size of a stack that vetbox makes for itself. It is what a main thread usually has, so that a
 * plugin finds the same room on every thread. Pages that are never touched cost no memory. */
#define OWN_STACK_BYTES (8 << 20)

_Static_assert(OWN_STACK_BYTES >= 2 * LIMIT_STACK_BYTES, "a stack of our own must hold any call");

/* Marks a function with large locals, such as a `fault` or a `shown`, that a recursive function
 * calls. If it were inlined, those locals would be on the stack once for every level. */
#define OWN_FRAME __attribute__((noinline))
