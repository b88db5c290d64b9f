/* One piece of work that goes on beside its caller's. */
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

/* If no thread can be had, the work is done before this returns. */
void errand_start(errand *self, void (*work)(void *context), void *context);

/* After this, all that the work touched is the caller's again. With none, it does nothing. */
void errand_await(errand *self);
