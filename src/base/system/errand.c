#include "base/system/errand.h"

#include <pthread.h>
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
    self->is_under_way = pthread_create(&self->thread, NULL, run, self) == 0;
    if (!self->is_under_way)
        work(context);
}

void errand_await(errand *self)
{
    if (self->is_under_way)
        pthread_join(self->thread, NULL);
    self->is_under_way = false;
}
