/* The side of a box that stays outside. It starts init, serves what the box sends, and clears up.
 * box_run() and the lasting box both build on it. */
#pragma once

#include "box/kernel/watch.h"
#include "box/proxy/proxy.h"

#include <poll.h>

/* It must not move, since its parts point to one another. */
typedef struct {
    box inside;
    pid_t init;
    int orders, notices, printed; /* our ends */
    int signals, outbox, mounts;
    watcher watch;
    proxy server;
    event_log events;
    pid_t foreground; /* of the caller's terminal, at the start */
    bool is_ready;    /* a lasting box can take commands */
    bool was_interrupted;
    notice result; /* how the box ended */
} supervisor;

/* Whatever this returns, the caller ends with supervisor_end(). If it fails, `result` says why. */
bool supervisor_start(supervisor *self, const box_job *job);

/* The first fills that many places with what the supervisor waits for. After poll(), the second
 * does what is due. It returns false, with `result` set, when the box has ended. */
enum { SUPERVISOR_WATCHES = 6 };
void supervisor_watch(const supervisor *self, struct pollfd *watched);
bool supervisor_step(supervisor *self, const struct pollfd *watched);

/* Both of those, for a caller that waits for nothing else. */
bool supervisor_attend(supervisor *self);

/* Kills whatever is left of the box. */
box_ending supervisor_end(supervisor *self);
