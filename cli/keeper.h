/* The keeper is the process behind `vetbox start`, and behind the box of an MCP server. It holds
 * one lasting box and its trace, and runs the commands that callers send to its socket.
 *
 * keeper_address.h says where it listens, keeper_messages.h what it is told, and keeper_call.h is
 * the caller's side. */
#pragma once

#include "run/session.h"

typedef struct {
    const sandbox *zones;
    const agent_settings *agent;
    run_request request; /* without an observer */

    /* With an `address`, the socket listens there, and the keeper removes it at its end. With none,
     * the parent hands over each connection on the socket, and closing that stops the box. */
    int socket;
    const char *address;
} keeper_setting;

/* Forks a keeper in a session of its own, sets `child` to the new process, and returns once the box
 * is open. The caller keeps its copy of the socket, and must have only one thread. */
bool keeper_start(const keeper_setting *setting, pid_t *child, fault *error);
