/* An agent of the configuration, as the flags of `run` and `start` adjust it. */
#pragma once

#include "box/zones/sandbox.h"

#define PORT_OPTION                                                                                \
    {"--port", "PORT", .help = "publish it on the host's loopback; or HOST_PORT:BOX_PORT",         \
     .repeats = true}

/* Copies the agent's settings. `config` may be NULL. The caller ends with sandbox_free(). */
bool agent_load(const char *config, const char *name, char *const *environment, sandbox *zones,
                agent_settings *agent, fault *error);

bool agent_add_ports(sandbox *zones, agent_settings *agent, const name_list *ports, fault *error);
