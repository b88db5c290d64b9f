/* Does something in a child process, and keeps a bounded part of what it prints. */
#pragma once

#include "base/error.h"

/* The start and the end of a stream, where a command's first error and its summary stand. It starts
 * zeroed. */
typedef struct {
    buffer start, end;
    size_t total;
} excerpt;

typedef struct {
    excerpt out, err;
} captured;

/* Calls `work` in a child process that has nothing on standard input. What it leaves in the `size`
 * bytes at `shared` is copied back to the caller. Returns false unless the child ran to its end.
 * The caller must have only one thread, and ends with captured_free(). */
bool capture(void (*work)(void *shared), void *shared, size_t size, captured *printed,
             fault *error);

/* Adds the start and the end, with a line between that says how much is left out. */
void excerpt_add_to(buffer *out, const excerpt *kept);

void captured_free(captured *printed);
