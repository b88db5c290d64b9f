/* The keeper is the process behind `vetbox start`, and behind the box of an MCP server. It holds
 * one lasting box and its trace, and runs the commands that callers send to its socket. */
#pragma once

#include "run/session.h"

typedef struct {
    const sandbox *zones;
    const agent_settings *agent;
    run_request request; /* without an observer */

    /* Either a socket that listens at `address`, which the keeper removes at its end. Or, with no
     * address, one on which the parent hands over each connection, and whose end stops the box. */
    int socket;
    const char *address;
} keeper_setting;

/* Starts one in a session of its own, and returns once its box is open. The caller keeps its copy
 * of the socket. It gets the child's id, and must have only one thread. */
bool keeper_start(const keeper_setting *setting, pid_t *child, fault *error);
