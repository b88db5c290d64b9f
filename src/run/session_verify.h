/* Running the commands that verify a change, each in a fresh box. */
#pragma once

#include "run/session_change.h"

/* Refuses a command that could never run, before the agent has worked in vain. */
bool verify_check_commands(session *run, fault *error);

/* Sets up an empty box with an overlay, so that a machine which cannot do that is refused as
 * early. */
bool verify_check_machine(session *run, fault *error);

/* Runs each command on the gathered change, and on the base if that is needed and was not done
 * before. */
bool verify_all(session *run, int *status, fault *error);
