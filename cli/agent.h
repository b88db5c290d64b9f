/* What the commands that read vetbox.toml share: their options, and loading one agent's
 * settings. */
#pragma once

#include "box/zones/sandbox.h"

#define CONFIG_OPTION                                                                              \
    {"--config", "FILE", .help = "default: the " CONFIG_NAME " at or above this folder"}
#define PORT_OPTION                                                                                \
    {"--port", "PORT", .help = "publish it on the host's loopback; or HOST_PORT:BOX_PORT",         \
     .repeats = true}

/* Loads the configuration, and copies the settings of the agent `name`, so that flags can adjust
 * them. If `config` is NULL, the file is looked for. The caller ends with sandbox_free(). */
bool agent_load(const char *config, const char *name, char *const *environment, sandbox *zones,
                agent_settings *agent, fault *error);

/* Adds the ports of --port to the agent's, and checks its doors again. */
bool agent_add_ports(sandbox *zones, agent_settings *agent, const name_list *ports, fault *error);
