/* The caller's side of one request to a keeper. What the keeper has to say goes to standard error.
 */
#pragma once

#include "keeper_messages.h"
#include "run/launch.h"

/* Runs the command with this process's standard streams, and passes signals on to it. If all three
 * streams are a terminal, the command gets one too. Returns false if the keeper gives no answer. */
bool keeper_execute(int connection, box_command wanted, size_t seconds, keeper_answer *answer,
                    fault *error);

/* Returns once the keeper has ended. */
bool keeper_stop(int connection, keeper_answer *answer, fault *error);
