/* Copies between this process's standard streams and those of a command in a lasting box. */
#pragma once

#include "base/buffer.h"

#include <poll.h>

enum { STREAM_WATCHES = 4 };

typedef struct {
    int input; /* the command's, which is closed here; or -1 */
    int printed[STREAM_WATCHES -
                1];           /* its output, its errors and the keeper's messages; -1 once ended */
    buffer unsent, unwritten; /* on their way to the command, and from it */
    int destination;          /* of what is unwritten */
    int failure;              /* the errno of the first write that failed, or 0 */
} streams;

/* Takes the ends of the command's pipes. None may block, and any may be -1. `input` is closed here,
 * and the others stay the caller's. What comes from `messages` goes to standard error too. */
streams streams_start(int input, int output, int errors, int messages);

/* streams_watch() fills STREAM_WATCHES places for poll(), and streams_step() does what is then due.
 * That returns false when the command's output can no longer be written. */
void streams_watch(const streams *self, struct pollfd *watched);
bool streams_step(streams *self, const struct pollfd *watched);

/* Once the command has ended, this copies what it printed last. It does not wait for more, since a
 * server that the command left may hold the streams for ever. */
void streams_finish(streams *self);
