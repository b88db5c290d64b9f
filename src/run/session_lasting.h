/* The commands of a session in one box that lasts.
 *
 * Several may run at once, so each is recorded when it ends, with the events that have come since
 * the record before. Those may stem from any process in the box. */
#pragma once

#include "box/kernel/lasting.h"
#include "run/session.h"

/* Opens the box with the plan that was made last, which must then stay as it is. */
bool session_open_box(session *run, fault *error);

/* One command in the box. The caller sets the members above the gap, and leaves the rest zeroed. It
 * must not move. */
typedef struct {
    box_command wanted;             /* what it points to must last as long as the visit */
    size_t seconds;                 /* its time limit; 0 for none */
    const struct winsize *terminal; /* its size; NULL for pipes */
    bool joins_errors;              /* its standard error shares the pipe of its standard output */

    lasting_command *running; /* NULL if it did not start */
    launch start;             /* it shares the session's plan, and owns nothing */
    arena pool;
} box_visit;

/* Starts the command. If this fails, the command is recorded as refused, and `run->status` is set.
 * Whatever it returns, the caller ends with session_leave(). */
bool session_visit(session *run, box_visit *visit, fault *error);

/* Serves the box until a command ends or one of `watched` is ready. If it fails, the box cannot go
 * on, and the caller must call session_stop_box(). */
bool session_wait(session *run, struct pollfd *watched, size_t count, fault *error);

/* Records a command that has ended, and sets `run->status`. Returns false with `error` if that
 * status is vetbox's own and not the command's. */
bool session_record_visit(session *run, box_visit *visit, fault *error);

void session_leave(session *run, box_visit *visit);

/* session_stop_box() ends every process. The caller then records and leaves each visit.
 * session_close_box() stops the box if that is still to do, and records what happened after the
 * last command. With no box, neither does anything. */
void session_stop_box(session *run);
void session_close_box(session *run);

/* Runs one command to its end, with this process's standard streams. It opens a box if there is
 * none, and closes one that fails. The request's lifeline cancels it. */
bool session_execute_in_box(session *run, box_command wanted, size_t seconds, int *status,
                            fault *error);
