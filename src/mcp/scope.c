#include "mcp/scope.h"

#include "base/suggest.h"
#include "box/zones/access.h"
#include "gate/validate/bundled.h"
#include "run/config.h"

static bool is_served(const mcp_scope *scope, const agent_settings *agent)
{
    return !scope->agent || agent == scope->agent;
}

static bool offer_policy(mcp_scope *scope, const char *name, const char *path)
{
    return name && (names_have(&scope->policies, name) ||
                    (names_add(&scope->policies, &scope->pool, name) &&
                     names_add(&scope->policy_paths, &scope->pool, path)));
}

static bool list_policies(mcp_scope *scope)
{
    bool ok = true;
    for (size_t i = 0; i < scope->zones.agent_count; i++) {
        const agent_settings *agent = &scope->zones.agents[i];
        for (size_t j = 0; ok && is_served(scope, agent) && j < agent->output_count; j++)
            ok = offer_policy(scope, agent->outputs[j].policy.written,
                              agent->outputs[j].policy.resolved);
    }
    for (const bundled_policy *each = bundled_policies; ok && each->name; each++) {
        const char *name = arena_printf(&scope->pool, BUNDLED_PREFIX "%s", each->name);
        ok = offer_policy(scope, name, name);
    }
    return ok;
}

bool scope_open(mcp_scope *scope, const mcp_setting *setting, fault *error)
{
    *scope = (mcp_scope){.setting = setting};
    if (setting->config &&
        !config_load(&scope->zones, setting->config, setting->environment, error))
        return false;
    if (setting->agent_name)
        scope->agent = sandbox_find_agent(&scope->zones, setting->agent_name, error);
    if (setting->agent_name && !scope->agent)
        return false;
    return config_current_folder(&scope->current, error) &&
           (list_policies(scope) || fault_out_of_memory(error));
}

void scope_close(mcp_scope *scope)
{
    sandbox_free(&scope->zones);
    arena_free(&scope->pool);
}

const char *scope_find_policy(const mcp_scope *scope, const char *name, fault *error)
{
    suggestion hint = {.typed = span_of(name)};
    for (size_t i = 0; i < scope->policies.count; i++) {
        if (strcmp(name, scope->policies.each[i]) == 0)
            return scope->policy_paths.each[i];
        suggestion_offer(&hint, span_of(scope->policies.each[i]));
    }
    fault_set(error, "%s is neither a bundled policy nor one that " CONFIG_NAME " names%s",
              text_quote(hint.typed).text, suggestion_or_choices(&hint).text);
    return NULL;
}

/* Fails unless the zones let the agent read the path. With no agent, what the configuration hides
 * is still refused. */
static bool ask_zones(const mcp_scope *scope, const char *path, fault *error)
{
    agent_settings anyone = {.name = "", .territory = scope->current.text};
    plan reach;
    bool ok = plan_make(&reach, &scope->zones, scope->agent ? scope->agent : &anyone, error);
    decision answer =
        ok ? access_check_path(&reach, scope->current.text, path, ACCESS_READ) : (decision){0};
    plan_free(&reach);
    return ok && (answer.allowed || fault_set(error, "%s", answer.reason));
}

/* Fails unless the path is beneath the server's folder. Every path outside gets the same answer, so
 * that none tells what lies there. */
static bool check_beneath(const mcp_scope *scope, const char *path, fault *error)
{
    if (strcmp(scope->current.text, "/") == 0)
        return fault_set(error, "the server was started in /, which would open every file; start "
                                "it in a project's folder, or give the document as text");
    path_text resolved;
    bool is_resolved = path_resolve(scope->current.text, path, NULL, &resolved, error);
    return (is_resolved && path_is_within(resolved.text, scope->current.text)) ||
           fault_set(error, "it is not beneath the folder in which the server was started");
}

/* scope_resolve() calls this again on the resolved path, since that is what will be opened, and a
 * link may have changed in between. */
static bool check_readable(const mcp_scope *scope, const char *path, fault *error)
{
    return (scope->agent || check_beneath(scope, path, error)) &&
           (!scope->setting->config || ask_zones(scope, path, error));
}

bool scope_resolve(const mcp_scope *scope, const char *path, path_text *resolved, fault *error)
{
    bool is_from_home = scope->zones.home && path[0] == '~' && path[1] == '/';
    path_text from_home = is_from_home ? path_join(scope->zones.home, path + 2) : (path_text){""};
    const char *spelt = is_from_home ? from_home.text : path;
    return (check_readable(scope, spelt, error) &&
            path_resolve(scope->current.text, spelt, NULL, resolved, error) &&
            check_readable(scope, resolved->text, error)) ||
           fault_add_context(error, "refused to read %s", text_quote(span_of(path)).text);
}

const gated_output *scope_find_output(const mcp_scope *scope, const char *resolved)
{
    for (size_t i = 0; i < scope->zones.agent_count; i++) {
        const agent_settings *agent = &scope->zones.agents[i];
        for (size_t j = 0; is_served(scope, agent) && j < agent->output_count; j++)
            if (strcmp(agent->outputs[j].file.resolved, resolved) == 0)
                return &agent->outputs[j];
    }
    return NULL;
}
