/* Work that is spread over threads, and whose results are used in order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The three stages through which each unit of work passes. A unit starts zeroed. `work` runs on
 * many units at once. `take` and `finish` are called for one unit at a time and in order, but on
 * any thread. */
typedef struct {
    void *context;
    size_t unit_size;
    bool (*take)(void *context, void *unit);   /* false when there is no more */
    size_t (*work)(void *context, void *unit); /* returns how many bytes the unit now holds */
    void (*finish)(void *context, void *unit);
} pipeline;

/* Passes units through the stages until `take` has no more. The caller is one of the `threads`, and
 * there are fewer if no more can be started. Returns false, and does nothing, if memory runs out or
 * the system has no threads. */
bool pipeline_run(const pipeline *stages, size_t threads);

/* How many processors this process may use. */
size_t pipeline_processor_count(void);
