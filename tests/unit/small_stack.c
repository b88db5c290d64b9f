#include "small_stack.h"

#include "harness.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

#ifndef __has_feature
#define __has_feature(name) 0 /* NOLINT(bugprone-reserved-identifier): older gcc lacks it */
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) ||                               \
    __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
const bool is_sanitized = true;
#else
const bool is_sanitized = false;
#endif

/* The guard is larger than any frame, so that none can step over it. */
enum { GUARD_BYTES = 1 << 20, SANITIZED_SCALE = 16 };

typedef struct {
    void (*work)(void *context);
    void *context;
} task;

static void *do_task(void *context)
{
    const task *given = context;
    given->work(given->context);
    return NULL;
}

/* A new mapping holds zeros, and a stack grows down, so the lowest other byte marks its reach. */
static size_t bytes_touched(const char *stack, size_t size)
{
    size_t untouched = 0;
    while (untouched < size && !stack[untouched])
        untouched++;
    return size - untouched;
}

size_t run_on_stack(size_t size, void (*work)(void *context), void *context)
{
    size *= is_sanitized ? SANITIZED_SCALE : 1;
    char *guard =
        mmap(NULL, GUARD_BYTES + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (guard == MAP_FAILED)
        abort();
    assert_int_equal(mprotect(guard, GUARD_BYTES, PROT_NONE), 0);
    char *stack = guard + GUARD_BYTES;

    pthread_attr_t attributes;
    pthread_t thread;
    task given = {work, context};
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstack(&attributes, stack, size), 0);
    assert_int_equal(pthread_create(&thread, &attributes, do_task, &given), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);

    size_t used = is_sanitized ? 0 : bytes_touched(stack, size);
    munmap(guard, GUARD_BYTES + size);
    return used;
}
