#include "hook/cautions.h"

#include "base/limits.h"
#include "formats/json_reader.h"
#include "hook/settings.h"
#include "hook/stop_cap.h"

static bool add_those_of_client(const hook_client *client, const value *settings,
                                const agent_settings *agent, arena *pool, name_list *cautions)
{
    size_t cap = client->caps_stops ? stop_cap_from_settings(settings) : SIZE_MAX;
    bool ok = cap >= agent->attempts ||
              names_add(cautions, pool,
                        arena_printf(pool,
                                     "Claude Code lets a stop be blocked %zu times in a row, and "
                                     "attempts is %zu; install the hook again to raise that",
                                     cap, agent->attempts));
    for (size_t i = 0; ok && i < COUNT_OF(client->cautions) && client->cautions[i]; i++)
        ok = names_add(cautions, pool, client->cautions[i]);
    return ok;
}

/* Adds the client's cautions if its settings call the hook. Settings that cannot be read are taken
 * not to. */
static bool examine(const sandbox *zones, const hook_client *client, const agent_settings *agent,
                    arena *pool, name_list *cautions)
{
    path_text file;
    buffer source = {0};
    value settings;
    fault cause = {0};
    bool is_installed =
        path_resolve(zones->project_root, path_join(client->folder, client->settings).text, NULL,
                     &file, &cause) &&
        path_read_start(file.text, LIMIT_POLICY_BYTES, &source) &&
        json_read(span_of(buffer_string(&source)), LIMIT_DEPTH, pool, &settings, &cause) &&
        settings_call_hook(&settings, client, agent->name);
    bool ok = !source.failed && cause.kind != FAULT_OUT_OF_MEMORY &&
              (!is_installed || add_those_of_client(client, &settings, agent, pool, cautions));
    buffer_free(&source);
    return ok;
}

bool hook_find_cautions(const sandbox *zones, const agent_settings *agent, arena *pool,
                        name_list *cautions)
{
    bool ok = true;
    for (const hook_client *client = hook_clients; ok && client->name; client++)
        ok = examine(zones, client, agent, pool, cautions);
    return ok;
}
