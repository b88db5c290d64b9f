/* An errand is one piece of work that runs on a second thread while its caller goes on. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* A zeroed errand is ready to start. It must stay where it is until it is awaited. */
typedef struct {
    void (*work)(void *context);
    void *context;
    pthread_t thread;
    bool is_under_way;
} errand;

/* Starts the work. If no thread can be started, the work is done before this returns. */
void errand_start(errand *self, void (*work)(void *context), void *context);

/* Waits for the work to end, after which the caller may touch its data again. This does nothing if
 * no work is under way. */
void errand_await(errand *self);
