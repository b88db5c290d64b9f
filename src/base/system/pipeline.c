/* No thread is set aside to collect results. Whichever completes the oldest unit finishes all that
 * are ready, so a thread sleeps only when it has run far ahead. */
#include "base/system/pipeline.h"

#include "base/arena.h"
#include "base/system/thread.h"

#include <sched.h>
#include <unistd.h>

enum { PLACES_PER_THREAD = 32, MOST_HELD_BYTES = 8 << 20 };

/* One place in the ring of units that are under way. */
typedef struct {
    bool is_ready;
    size_t bytes;
} place;

/* What the threads of one pipeline share. */
typedef struct {
    const pipeline *stages;
    size_t capacity;
    char *units;

    pthread_mutex_t taking; /* apart from the other lock, since taking may wait for input */
    size_t taken;
    bool is_exhausted;

    pthread_mutex_t finishing;
    pthread_cond_t has_room;
    place *places;
    size_t finished, held_bytes;
    bool has_finisher;
} line;

static void *unit_at(const line *self, size_t number)
{
    return self->units + number % self->capacity * self->stages->unit_size;
}

static void await_room(line *self)
{
    pthread_mutex_lock(&self->finishing);
    while (self->taken - self->finished == self->capacity || self->held_bytes > MOST_HELD_BYTES)
        pthread_cond_wait(&self->has_room, &self->finishing);
    pthread_mutex_unlock(&self->finishing);
}

static bool take_next(line *self, size_t *number)
{
    pthread_mutex_lock(&self->taking);
    if (!self->is_exhausted) {
        await_room(self);
        void *unit = memset(unit_at(self, self->taken), 0, self->stages->unit_size);
        self->is_exhausted = !self->stages->take(self->stages->context, unit);
    }
    bool has_unit = !self->is_exhausted;
    *number = self->taken;
    self->taken += has_unit;
    pthread_mutex_unlock(&self->taking);
    return has_unit;
}

/* Finishes the oldest units, as far as they are ready. The caller holds the lock `finishing`, and
 * this lets go of it while each unit is finished. */
static void finish_ready(line *self)
{
    self->has_finisher = true;
    for (place *oldest; (oldest = &self->places[self->finished % self->capacity])->is_ready;) {
        void *unit = unit_at(self, self->finished);
        pthread_mutex_unlock(&self->finishing);
        self->stages->finish(self->stages->context, unit);
        pthread_mutex_lock(&self->finishing);
        self->held_bytes -= oldest->bytes;
        oldest->is_ready = false;
        self->finished++;
        pthread_cond_signal(&self->has_room);
    }
    self->has_finisher = false;
}

static void *serve(void *context)
{
    line *self = context;
    for (size_t number; take_next(self, &number);) {
        size_t bytes = self->stages->work(self->stages->context, unit_at(self, number));
        pthread_mutex_lock(&self->finishing);
        self->places[number % self->capacity] = (place){true, bytes};
        self->held_bytes += bytes;
        if (!self->has_finisher)
            finish_ready(self);
        pthread_mutex_unlock(&self->finishing);
    }
    return NULL;
}

static void serve_with_helpers(line *self, pthread_t *helpers, size_t wanted)
{
    size_t started = 0;
    while (started < wanted && thread_start(&helpers[started], serve, self))
        started++;
    serve(self);
    while (started)
        pthread_join(helpers[--started], NULL);
}

bool pipeline_run(const pipeline *stages, size_t threads)
{
    arena pool = {0};
    size_t helper_count = threads > 1 ? threads - 1 : 0;
    line self = {
        .stages = stages,
        .capacity = 1 + helper_count * PLACES_PER_THREAD,
        .taking = PTHREAD_MUTEX_INITIALIZER,
        .finishing = PTHREAD_MUTEX_INITIALIZER,
        .has_room = PTHREAD_COND_INITIALIZER,
    };
    self.units = arena_alloc(&pool, self.capacity * stages->unit_size);
    self.places = arena_zeroed(&pool, self.capacity, sizeof *self.places);
    pthread_t *helpers = arena_zeroed(&pool, helper_count, sizeof *helpers);
    bool ok = self.units && self.places && helpers;
    if (ok)
        serve_with_helpers(&self, helpers, helper_count);
    arena_free(&pool);
    return ok;
}

size_t pipeline_processor_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (size_t)online : 1;
}
