/* Runs one command so that the kernel keeps it to a plan.
 *
 * Three processes take part. The supervisor, which is the caller, stays outside for signals and
 * events. An init sets up the box, keeps the time limit and reaps. The command sheds its rights and
 * is executed. For hosts, secrets or ports a fourth, the proxy, stays outside too. To read on,
 * start with supervisor.c, init.c and command.c. lasting.h has the box that runs many commands. */
#pragma once

#include "box/zones/event.h"

enum {
    STATUS_REFUSED = 123,
    STATUS_TIME_LIMIT = 124,
    STATUS_NOT_CONFINED = 125,
    STATUS_NOT_EXECUTABLE = 126,
    STATUS_NOT_FOUND = 127,
};

/* Which denials are reported. This never changes what is denied. */
typedef enum { WATCH_WRITES, WATCH_READS_TOO, WATCH_NOTHING } watch_level;

/* Reads what the command left in its outbox, whose descriptor is `folder`. All the box's processes
 * are dead by then. The box has an outbox only if `read` is set. */
typedef struct {
    void (*read)(void *context, int folder);
    void *context;
} outbox_reader;

typedef struct {
    const plan *reach; /* finished by layout_finish() */
    const char *folder;
    const char *const *words; /* ending with NULL; or NULL, to set everything up and run nothing */
    size_t attempt;           /* 0 unless the run is gated */
    span feedback;            /* on the attempt before; may be empty */
    span brief;               /* what the outputs must be; may be empty */
    watch_level watch;
    box_listener listener; /* may be zeroed */
    int lifeline; /* a descriptor that ends the box once it is readable or closed; 0 for none */
    outbox_reader outbox;
    bool lasts; /* only for lasting_open(), which sets it */

    /* If this is set, the command shares no stream with the caller. Its input is empty, and the end
     * of what it prints is kept here. */
    buffer *transcript;
} box_job;

typedef struct {
    int status;             /* 128 + N for a signal */
    size_t unlisted_events; /* past the limit, they are only counted */
    size_t memory_kills;    /* processes that the limit on the whole box's memory has ended */
    bool was_interrupted;   /* someone asked the run to end */
} box_ending;

/* Returns once the command and all that it started are dead. If the status is one of ours instead
 * of the command's, returns false and says why. The calling process must have only one thread. */
bool box_run(const box_job *job, box_ending *ending, fault *error);

/* The version of Landlock that the kernel offers, or 0. */
int box_landlock_version(void);

/* Fails, and says how to get them, unless this process could set the limits on a whole box. */
bool box_check_whole_limits(const agent_limits *limits, fault *error);

/* Fails unless the library that secrets and a company's proxy need can be loaded. It loads it. */
bool box_check_client_library(fault *error);

/* Removes what a box's supervisor has left of those limits, if it was killed. */
void box_clear_leftovers(void);

/* Lists what the box will not stop for this plan on this kernel. */
bool box_find_gaps(const plan *reach, arena *pool, name_list *gaps);
