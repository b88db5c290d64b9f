/* Running a piece of work on a thread whose stack has a given size, with a guard below it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether this build has a sanitizer. Its frames are so much larger that no bound is stated. */
extern const bool is_sanitized;

/* Returns how many bytes of the stack the work used. Work that needs more than `size` kills the
 * process. The work must not use cmocka's assertions, which belong to the main thread. Under a
 * sanitizer the stack is many times `size`, and the result is 0. */
size_t run_on_stack(size_t size, void (*work)(void *context), void *context);
