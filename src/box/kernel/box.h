/* This folder confines commands, so that the Linux kernel keeps them to a plan. This header runs
 * one command, and lasting.h has the box that runs many.
 *
 * Three processes take part. The supervisor, which is the caller, stays outside, passes signals on
 * and hears of denials. Init builds the walls, keeps the time limit and reaps. The command sheds
 * its rights and is executed. For hosts, secrets or ports a fourth, the proxy, stays outside too.
 * Start with supervisor.c, init.c and command.c, which hold the first three.
 *
 * inside.h declares the steps that they take, and notice.h their messages. The walls are
 * namespaces.c, root.c with furnish.c and view.c, landlock.c and filter.c. control_group.h limits
 * all of a box's processes together, and watch.h explains denials. Mode landlock has no namespaces,
 * and scratch.c and descendants.c make up for that. */
#pragma once

#include "box/zones/event.h"

/* The statuses that vetbox gives in place of a command's own. */
enum {
    STATUS_REFUSED = 123,
    STATUS_TIME_LIMIT = 124,
    STATUS_NOT_CONFINED = 125,
    STATUS_NOT_EXECUTABLE = 126,
    STATUS_NOT_FOUND = 127,
};

/* Which denials are reported. This never changes what is denied. */
typedef enum { WATCH_WRITES, WATCH_READS_TOO, WATCH_NOTHING } watch_level;

/* A callback that reads what the command left in its outbox, of which `folder` is a descriptor. In
 * box_run(), all the box's processes are dead by then. The box has an outbox only if `read` is
 * set. */
typedef struct {
    void (*read)(void *context, int folder);
    void *context;
} outbox_reader;

/* What to run in a box, and how. */
typedef struct {
    const plan *reach;        /* finished by layout_finish() */
    const char *folder;       /* in which the command starts */
    const char *const *words; /* for exec; or NULL, to build the box and run nothing */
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

/* How a box ended. */
typedef struct {
    int status;             /* 128 + N for a signal */
    size_t unlisted_events; /* events past the limit, which were only counted */
    size_t memory_kills;    /* processes that the limit on the whole box's memory has ended */
    bool was_interrupted;   /* someone asked the run to end */
} box_ending;

/* Runs the job, and returns once the command and all that it started are dead. If the status is
 * vetbox's and not the command's own, returns false and says why. The calling process must have
 * only one thread. */
bool box_run(const box_job *job, box_ending *ending, fault *error);

/* The version of Landlock that the kernel offers, or 0. */
int box_landlock_version(void);

/* Fails unless this process could set the limits on all of a box's processes together. The error
 * says how to be allowed to. */
bool box_check_whole_limits(const agent_limits *limits, fault *error);

/* Loads libcurl, which secrets and a company's proxy need, and fails if it cannot. */
bool box_check_client_library(fault *error);

/* Removes the control groups that supervisors left behind when they were killed. */
void box_clear_leftovers(void);

/* Adds a sentence to `gaps` for each thing that a box with this plan will not stop on this kernel.
 * Returns false when memory runs out. */
bool box_find_gaps(const plan *reach, arena *pool, name_list *gaps);
