/* What `run` tells its user. It all goes to standard error, since standard output is the
 * command's. */
#pragma once

#include "command.h"
#include "run/session.h"

/* An observer that prints each denial, exit and verdict as it happens. */
run_observer run_messages_observer(console *io);

/* Names the releases, the commit and the trace, and then prints `error` unless that is NULL. */
void run_messages_conclude(const session *run, const fault *error, console *io);

/* Warns of each file that journal_sweep() found changed since a run was killed. */
void run_messages_warn_of_killed(const name_list *files, console *io);

/* Sweeps the index of runs for killed ones, and warns of their files. */
void run_messages_sweep(console *io);

/* At the start of a run, warns of the files of killed runs, and says what a change starts from. */
void run_messages_open(const session *run, console *io);
