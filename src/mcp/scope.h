/* What a client may name. It speaks for a model, so it gets no more than the agent would. */
#pragma once

#include "box/zones/sandbox.h"
#include "model/registry.h"

typedef struct {
    const char *config;     /* NULL if there is none */
    const char *agent_name; /* may be NULL; an agent needs a configuration */
    const registry *known;
    char *const *environment;
} mcp_setting;

/* The configuration is read for each request, since an agent may have changed what it points to. */
typedef struct {
    const mcp_setting *setting;
    sandbox zones;               /* zeroed if there is no configuration */
    const agent_settings *agent; /* or NULL */
    path_text current;
    name_list policies, policy_paths; /* as the client names them, and where each lies */
    arena pool;
} mcp_scope;

/* Whatever this returns, the caller ends with scope_close(). */
bool scope_open(mcp_scope *scope, const mcp_setting *setting, fault *error);
void scope_close(mcp_scope *scope);

/* What policy_input() takes for that policy, or NULL. */
const char *scope_find_policy(const mcp_scope *scope, const char *name, fault *error);

/* Fails unless the client may read the path. */
bool scope_resolve(const mcp_scope *scope, const char *path, path_text *resolved, fault *error);

/* NULL unless the file is declared as an output. */
const gated_output *scope_find_output(const mcp_scope *scope, const char *resolved);
