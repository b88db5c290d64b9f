/* The side of a box that stays outside. It starts init, serves what the box sends, and clears up.
 * box_run() and the lasting box both build on it. */
#pragma once

#include "box/kernel/watch.h"
#include "box/proxy/proxy.h"

#include <poll.h>

/* The supervisor's state. It must not be moved or copied, since its parts point to one another. */
typedef struct {
    box inside;
    pid_t init;
    int orders, notices, printed; /* the other ends of those in `inside` */
    int signals;                  /* a signalfd */
    int outbox, mounts;           /* from NOTICE_OUTBOX and NOTICE_MOUNTS */
    watcher watch;
    proxy server;
    event_log events;
    pid_t foreground; /* the foreground group of the caller's terminal, at the start */
    bool is_ready;    /* a lasting box can take commands */
    bool was_interrupted;
    notice result; /* how the box ended */
} supervisor;

/* Prepares the box and forks its init. If this fails, `result` says why. Whatever it returns, the
 * caller ends with supervisor_end(). */
bool supervisor_start(supervisor *self, const box_job *job);

/* supervisor_watch() fills SUPERVISOR_WATCHES places with what the supervisor waits for. After
 * poll(), supervisor_step() does what is due. It returns false, with `result` set, when the box has
 * ended. */
enum { SUPERVISOR_WATCHES = 6 };
void supervisor_watch(const supervisor *self, struct pollfd *watched);
bool supervisor_step(supervisor *self, const struct pollfd *watched);

/* Waits and takes one step, for a caller that waits for nothing else. */
bool supervisor_attend(supervisor *self);

/* Kills whatever is left of the box, waits until it is dead, reads its outbox and frees
 * everything. */
box_ending supervisor_end(supervisor *self);
