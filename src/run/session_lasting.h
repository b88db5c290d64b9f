/* The commands of a session in one box that lasts.
 *
 * Several may run at once, so each is recorded when it ends, with the events that have come since
 * the record before. Those may stem from any process in the box. */
#pragma once

#include "box/kernel/lasting.h"
#include "run/session.h"

/* Opens the box with the plan that was made last, which must then stay as it is. */
bool session_open_box(session *run, fault *error);

/* One command. Set the first four members, and leave the rest zeroed. It must not move. */
typedef struct {
    box_command wanted; /* what it points to must last as long as the visit */
    size_t seconds;
    const struct winsize *terminal; /* its size; NULL for pipes */
    bool joins_errors;              /* as in a lasting_errand */

    lasting_command *running; /* NULL if it did not start */
    launch start;             /* it shares the session's plan, and owns nothing */
    arena pool;
} box_visit;

/* If this fails, the command is recorded as refused, and `run->status` is set. Whatever it returns,
 * the caller ends with session_leave(). */
bool session_visit(session *run, box_visit *visit, fault *error);

/* As lasting_wait(). After a failure, the caller must go on to session_stop_box(). */
bool session_wait(session *run, struct pollfd *watched, size_t count, fault *error);

/* Records a command that has ended, and sets `run->status`. The result is as box_run()'s. */
bool session_record_visit(session *run, box_visit *visit, fault *error);

void session_leave(session *run, box_visit *visit);

/* The first ends every process. The visits are then to be recorded and left. The second stops the
 * box if that is still to do, and records what happened after the last command. With no box,
 * neither does anything. */
void session_stop_box(session *run);
void session_close_box(session *run);

/* A whole visit, with this process's standard streams. It opens a box if there is none, and closes
 * one that fails. The request's lifeline cancels it. */
bool session_execute_in_box(session *run, box_command wanted, size_t seconds, int *status,
                            fault *error);
