#include "box/zones/traces.h"

#include "base/system/file.h"
#include "base/system/folder.h"

#include <unistd.h>

#define HOLDS_TRACES "Traces hold policies and drafts, and are private"

static bool holds_any(const char *folder, const name_list *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        if (path_is_within(paths->each[i], folder))
            return true;
    return false;
}

/* True if hiding this folder of traces would take away something that the configuration gives. */
static bool serves_another_purpose(const plan *reach, const char *folder)
{
    const sandbox *zones = reach->zones;
    for (const agent_settings *agent = zones->agents; agent < zones->agents + zones->agent_count;
         agent++) {
        if (path_is_within(agent->territory, folder))
            return true;
        for (size_t i = 0; i < agent->output_count; i++)
            if (agent->outputs[i].release.resolved &&
                path_is_within(agent->outputs[i].release.resolved, folder))
                return true;
    }
    return holds_any(folder, &reach->agent->read_access) ||
           holds_any(folder, &reach->agent->write_access) || holds_any(folder, &zones->runtime) ||
           holds_any(folder, &zones->frozen);
}

static void hide(plan *reach, const char *folder)
{
    if (serves_another_purpose(reach, folder))
        plan_remember(reach, &reach->open_traces, folder);
    else if (reach->zones->mode == MODE_FULL)
        plan_add(reach, ENTRY_HIDDEN, folder, HOLDS_TRACES);
    else
        plan_remember(reach, &reach->left_readable, folder);
}

/* Hides the usual folder of traces in `top`. A link that an agent could have aimed is not followed,
 * or the agent could hide the next box's tools. */
static void hide_usual_in(plan *reach, const char *top)
{
    const char *folder;
    fault cause = {0};
    if (sandbox_resolve(reach->zones, top, USUAL_TRACES, NULL, &reach->pool, &folder, &cause))
        hide(reach, folder);
    reach->failed |= cause.kind == FAULT_OUT_OF_MEMORY;
}

/* A run that names no agent keeps its traces in the folder where it was started. */
static void hide_usual_in_grant(plan *reach, const char *grant)
{
    if (access(path_join(grant, USUAL_TRACES).text, F_OK) == 0)
        hide_usual_in(reach, grant);
}

void traces_add_to_plan(plan *reach)
{
    const agent_settings *agent = reach->agent;
    if (reach->zones->traces)
        hide(reach, reach->zones->traces);
    hide_usual_in(reach, reach->zones->project_root);
    hide_usual_in_grant(reach, agent->territory);
    for (size_t i = 0; i < agent->read_access.count; i++)
        hide_usual_in_grant(reach, agent->read_access.each[i]);
    for (size_t i = 0; i < agent->write_access.count; i++)
        hide_usual_in_grant(reach, agent->write_access.each[i]);
}

static bool has_gated_change(const sandbox *zones)
{
    for (size_t i = 0; i < zones->agent_count; i++)
        if (zones->agents[i].change)
            return true;
    return false;
}

/* If the folder cannot be made, no run of this user can put a trace there either. A gated change
 * keeps vetbox's own folder out of git, but only if it finds that folder absent. */
void traces_make_folder(const plan *reach)
{
    const sandbox *zones = reach->zones;
    if (!zones->traces || zones->mode != MODE_FULL || !plan_shows(reach, zones->traces))
        return;
    fault ignored;
    path_text own = path_join(zones->project_root, OWN_FOLDER);
    if (has_gated_change(zones) && access(own.text, F_OK) != 0)
        folder_put_file(path_join(own.text, ".gitignore").text, SPAN("*\n"), &ignored);
    file_make_folders(zones->traces, &ignored);
}
