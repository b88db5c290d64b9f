#include "agent.h"

#include "box/zones/doors.h"
#include "run/config.h"

bool agent_load(const char *config, const char *name, char *const *environment, sandbox *zones,
                agent_settings *agent, fault *error)
{
    const agent_settings *found = config_load(zones, config, environment, error)
                                      ? sandbox_find_agent(zones, name, error)
                                      : NULL;
    if (found)
        *agent = *found;
    return found;
}

bool agent_add_ports(sandbox *zones, agent_settings *agent, const name_list *ports, fault *error)
{
    for (size_t i = 0; i < ports->count; i++)
        if (!names_have(&agent->ports, ports->each[i]) &&
            !names_add(&agent->ports, &zones->pool, ports->each[i]))
            return fault_out_of_memory(error);
    return doors_check_agent(zones, agent, error);
}
