/* A client's settings with the hook merged in. */
#pragma once

#include "hook/clients.h"
#include "model/registry.h"

/* The hook to install: for which client, and what its command line is made of. */
typedef struct {
    const hook_client *client;
    const char *program, *config; /* both absolute */
    const char *agent_name;
    plugin_list plugins;
    size_t attempts; /* the agent's */
} hook_entry;

/* True if `settings` hold a hook that was installed for that agent. */
bool settings_call_hook(const value *settings, const hook_client *client, const char *agent_name);

/* Adds the JSON of `settings`, with `entry` in place of any hook that was installed before. Fails
 * if they have a shape that the client would not read. */
bool settings_add_merged(buffer *out, const value *settings, const hook_entry *entry, fault *error);
