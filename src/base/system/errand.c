#include "base/system/errand.h"

#include "base/system/thread.h"

#include <sched.h>
#include <stddef.h>

/* Moves a new thread off the caller's processor, and then lets it run anywhere again. A scheduler
 * may queue it behind the caller and balance the load only after some milliseconds, which is as
 * long as a whole errand. This is only advice, so a failure is ignored. */
static void send_elsewhere(pthread_t thread)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t others = allowed;
    CPU_CLR((size_t)own, &others);
    if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
#else
    (void)thread;
#endif
}

static void *run(void *context)
{
    const errand *self = context;
    self->work(self->context);
    return NULL;
}

void errand_start(errand *self, void (*work)(void *context), void *context)
{
    *self = (errand){.work = work, .context = context};
    self->is_under_way = thread_start(&self->thread, run, self);
    if (self->is_under_way)
        send_elsewhere(self->thread);
    else
        work(context);
}

void errand_await(errand *self)
{
    if (self->is_under_way)
        pthread_join(self->thread, NULL);
    self->is_under_way = false;
}
