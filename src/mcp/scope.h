/* The policies and paths that a client may name. It speaks for a model, so it gets no more than the
 * agent would. */
#pragma once

#include "box/zones/sandbox.h"
#include "model/registry.h"

/* How the server was started. */
typedef struct {
    const char *config;     /* NULL if there is none */
    const char *agent_name; /* may be NULL; an agent needs a configuration */
    const registry *known;
    char *const *environment;
} mcp_setting;

/* What one request may reach. The configuration is read anew for each, since an agent may have
 * changed the files that it points to. */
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

/* The path, for policy_input(), of the policy that a client names. It is NULL, with `error` set, if
 * the client may not use that policy. */
const char *scope_find_policy(const mcp_scope *scope, const char *name, fault *error);

/* Resolves a path that the client gave, and fails unless the client may read it. */
bool scope_resolve(const mcp_scope *scope, const char *path, path_text *resolved, fault *error);

/* The output that is declared at this path, or NULL. */
const gated_output *scope_find_output(const mcp_scope *scope, const char *resolved);
