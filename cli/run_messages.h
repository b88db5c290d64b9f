/* What `run` tells its user. It all goes to standard error, since standard output is the
 * command's. */
#pragma once

#include "command.h"
#include "run/session.h"

run_observer run_messages_observer(console *io);

/* Names the releases and the trace, and then `error` unless that is NULL. */
void run_messages_conclude(const session *run, const fault *error, console *io);

/* `files` are those that journal_sweep() found. */
void run_messages_warn_of_killed(const name_list *files, console *io);

/* Sweeps the index of runs, and gives those warnings. */
void run_messages_sweep(console *io);

/* Gives those warnings, and says what a change starts from. */
void run_messages_open(const session *run, console *io);
