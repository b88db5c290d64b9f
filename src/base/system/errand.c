#include "base/system/errand.h"

#include "base/system/thread.h"

#include <stddef.h>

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
    if (!self->is_under_way)
        work(context);
}

void errand_await(errand *self)
{
    if (self->is_under_way)
        pthread_join(self->thread, NULL);
    self->is_under_way = false;
}
