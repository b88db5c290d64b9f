#include "box/zones/client_settings.h"

#include "base/system/file.h"
#include "box/zones/obeyed.h"

/* The same files as in hook/clients.c, which lies in a layer above this one. */
static const struct {
    const char *folder, *file;
} settings[] = {
    {".claude", "settings.json"}, {".claude", "settings.local.json"}, {".codex", "hooks.json"},
    {".codex", "config.toml"},    {".gemini", "settings.json"},
};

static void freeze_in(plan *reach, const char *top)
{
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        obeyed_freeze(reach,
                      path_join(top, path_join(settings[i].folder, settings[i].file).text).text,
                      "Holds the settings of vetbox's hook (read-only)");
}

void client_settings_add_to_plan(plan *reach)
{
    const agent_settings *agent = reach->agent;
    size_t first = plan_count(reach);
    freeze_in(reach, agent->territory);
    if (agent->write_access.count) {
        freeze_in(reach, reach->zones->project_root);
        freeze_in(reach, reach->zones->home);
    }
    for (size_t i = 0; i < agent->write_access.count; i++)
        freeze_in(reach, agent->write_access.each[i]);
    obeyed_waive_locks(reach, first);
}

bool client_settings_match(const char *path)
{
    const char *name = file_base_name(path);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (strcmp(name, settings[i].folder) == 0 ||
            (strcmp(name, settings[i].file) == 0 &&
             strcmp(file_base_name(path_parent(path).text), settings[i].folder) == 0))
            return true;
    return false;
}
