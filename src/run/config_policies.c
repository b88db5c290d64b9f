#include "run/config_policies.h"

#include "box/zones/outputs.h"
#include "gate/policy/builtins.h"
#include "gate/validate/bundled.h"
#include "gate/validate/loaded_policy.h"

/* Makes the files that a policy names read-only. One that does not load is no error here: it stops
 * its own agent's run, and nobody else's. */
static bool freeze_named_files(sandbox *zones, const char *path, fault *error)
{
    registry known = builtin_registry;
    known.awaits_plugins = true;
    loaded_policy loaded;
    loaded_policy_start(&loaded, policy_input(path), &known);
    name_list files = {0};
    bool ok = ((loaded.is_valid || !fault_lacks_memory(&loaded.error)) &&
               loaded_policy_list_files(&loaded, &files, &zones->pool)) ||
              fault_out_of_memory(error);
    const char *resolved;
    for (size_t i = 1; ok && i < files.count; i++)
        ok = outputs_freeze_input(zones, files.each[i], &resolved, error);
    loaded_policy_free(&loaded);
    return ok;
}

static bool freeze_policy(sandbox *zones, configured_path *source, fault *error)
{
    source->resolved = source->written;
    return path_is_bundled(source->written) ||
           (outputs_freeze_input(zones, source->written, &source->resolved, error) &&
            freeze_named_files(zones, source->resolved, error));
}

static bool check_release(const sandbox *zones, const char *release, fault *error)
{
    return !release || !names_have(&zones->frozen, release) ||
           fault_set(error, "a release would replace %s, which vetbox relies on", release);
}

bool config_freeze_policies(sandbox *zones, fault *error)
{
    agent_settings *end = zones->agents + zones->agent_count;
    for (agent_settings *agent = zones->agents; agent < end; agent++)
        for (size_t i = 0; i < agent_judged_count(agent); i++)
            if (!freeze_policy(zones, &agent_judged_at(agent, i)->policy, error))
                return fault_add_context(error, "agent %s: policy", agent->name);
    for (const agent_settings *agent = zones->agents; agent < end; agent++)
        for (size_t i = 0; i < agent->output_count; i++)
            if (!check_release(zones, agent->outputs[i].release.resolved, error))
                return fault_add_context(error, "agent %s", agent->name);
    return true;
}
