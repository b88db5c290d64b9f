/* The caller's side of one request to a keeper. The keeper's messages go to standard error. */
#pragma once

#include "keeper_messages.h"
#include "run/launch.h"

/* Runs the command with this process's standard streams, and passes signals on to it. If all three
 * streams are a terminal, the command gets one too. `seconds` may shorten the agent's time limit,
 * and 0 leaves it. Returns false if the keeper gives no answer. */
bool keeper_execute(int connection, box_command wanted, size_t seconds, keeper_answer *answer,
                    fault *error);

/* Asks the keeper to stop its box, and returns once it has ended. */
bool keeper_stop(int connection, keeper_answer *answer, fault *error);
