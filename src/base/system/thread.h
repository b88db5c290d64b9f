/* Starting a thread on which any work of the library fits. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

/* As pthread_create(), but with a stack of OWN_STACK_BYTES. The default size follows `ulimit -s`
 * under glibc and is 128 KiB under musl, so it cannot be relied on. */
bool thread_start(pthread_t *thread, void *(*work)(void *context), void *context);
