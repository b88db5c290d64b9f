#include "box/zones/outputs.h"

#include "base/text.h"
#include "box/zones/traces.h"

#include <stdio.h>
#include <unistd.h>

static bool resolve(sandbox *zones, const char *path, const char **resolved, fault *error)
{
    return sandbox_resolve(zones, zones->project_root, path, &zones->links, &zones->pool, resolved,
                           error);
}

bool outputs_freeze_input(sandbox *zones, const char *path, const char **resolved, fault *error)
{
    if (!resolve(zones, path, resolved, error))
        return false;
    if (sandbox_is_agents_ground(zones, *resolved) && access(*resolved, F_OK) != 0)
        return fault_set(error, "%s does not exist, and an agent could write it; create it first",
                         *resolved);
    return names_add(&zones->frozen, &zones->pool, *resolved) || fault_out_of_memory(error);
}

static bool add_plain_steps(sandbox *zones, const char *rest, const char **path, fault *error)
{
    for (size_t length; *rest; rest += length + (rest[length] == '/')) {
        length = strcspn(rest, "/");
        if (span_is((span){rest, length}, ".."))
            return fault_set(error, "its path has .. inside the territory");
        if (length && !span_is((span){rest, length}, "."))
            *path = arena_printf(&zones->pool, "%s/%.*s", *path, (int)length, rest);
        if (!*path)
            return fault_out_of_memory(error);
    }
    return true;
}

/* Resolves an output's file, but only as far as the territory. A link beyond that is the agent's
 * doing: it fails the output when that is read, and must not stop the run that could repair it. */
static bool settle_file(sandbox *zones, const agent_settings *agent, configured_path *file,
                        fault *error)
{
    const char *rest = file->written;
    file->resolved = strchr("/~", rest[0]) ? "/" : zones->project_root;
    while (*rest && !path_is_within(file->resolved, agent->territory)) {
        rest += strspn(rest, "/");
        rest += strcspn(rest, "/");
        path_text start;
        snprintf(start.text, sizeof start.text, "%.*s", (int)(rest - file->written), file->written);
        if (!resolve(zones, start.text, &file->resolved, error))
            return false;
    }
    if (!add_plain_steps(zones, rest, &file->resolved, error))
        return false;
    return path_is_within(path_parent(file->resolved).text, agent->territory) ||
           fault_set(error, "it is not inside the territory %s; paths start at the project root",
                     agent->territory);
}

static bool is_granted_whole(const sandbox *zones, const char *path)
{
    for (size_t i = 0; i < zones->agent_count; i++)
        if (strcmp(zones->agents[i].territory, path) == 0 ||
            names_have(&zones->agents[i].write_access, path))
            return true;
    return false;
}

static bool freeze_folder(sandbox *zones, const char *what, const char *folder, fault *error)
{
    if (is_granted_whole(zones, folder))
        return fault_set(error,
                         "%s would lie in %s, which an agent must be able to write; use a folder "
                         "of its own",
                         what, folder);
    return names_add(&zones->frozen_folders, &zones->pool,
                     arena_string(&zones->pool, span_of(folder))) ||
           fault_out_of_memory(error);
}

static bool settle_release(sandbox *zones, configured_path *release, name_list *taken, fault *error)
{
    if (!resolve(zones, release->written, &release->resolved, error))
        return false;
    const char *path = release->resolved;
    if (release->written[strlen(release->written) - 1] == '/')
        return fault_set(error, "release names a file, not just its folder");
    if (names_have(taken, path))
        return fault_set(error, "another output is released to %s too", path);
    if (is_granted_whole(zones, path))
        return fault_set(error, "an agent may write the release %s itself", path);
    return (names_add(taken, &zones->pool, path) || fault_out_of_memory(error)) &&
           freeze_folder(zones, "the release", path_parent(path).text, error);
}

static bool settle_output(sandbox *zones, const agent_settings *agent, gated_output *output,
                          name_list *releases, fault *error)
{
    bool ok =
        settle_file(zones, agent, &output->file, error) &&
        (!output->release.written || settle_release(zones, &output->release, releases, error));
    return ok || fault_add_context(error, "agent %s: output %s", agent->name,
                                   text_quote(span_of(output->file.written)).text);
}

static const gated_output *find_release(const sandbox *zones, const char *path)
{
    for (const agent_settings *agent = zones->agents; agent < zones->agents + zones->agent_count;
         agent++)
        for (size_t i = 0; i < agent->output_count; i++)
            if (agent->outputs[i].release.resolved &&
                strcmp(agent->outputs[i].release.resolved, path) == 0)
                return &agent->outputs[i];
    return NULL;
}

/* Resolves and freezes a baseline or a reference. One that is a release lies in a folder that is
 * frozen already, and need not exist yet. */
static bool settle_ground(sandbox *zones, ground_path *ground, fault *error)
{
    if (!ground->at.written)
        return true;
    if (!resolve(zones, ground->at.written, &ground->at.resolved, error))
        return false;
    ground->released_by = find_release(zones, ground->at.resolved);
    return ground->released_by ||
           outputs_freeze_input(zones, ground->at.written, &ground->at.resolved, error);
}

/* Every release must be settled before this, since a ground may be any of them. */
static bool settle_grounds(sandbox *zones, const agent_settings *agent, fault *error)
{
    for (size_t i = 0; i < agent->output_count; i++) {
        gated_output *output = &agent->outputs[i];
        bool ok = settle_ground(zones, &output->baseline, error);
        for (size_t ref = 0; ok && ref < output->ref_count; ref++)
            ok = settle_ground(zones, &output->refs[ref], error);
        if (!ok)
            return fault_add_context(error, "agent %s: output %s", agent->name,
                                     text_quote(span_of(output->file.written)).text);
    }
    return true;
}

static bool settle_revealed(sandbox *zones, const agent_settings *agent, fault *error)
{
    for (size_t i = 0; agent->change && i < agent->change->verify_count; i++) {
        name_list *paths = &agent->change->verify[i].reveal;
        for (size_t j = 0; j < paths->count; j++)
            if (!resolve(zones, paths->each[j], &paths->each[j], error))
                return fault_add_context(error, "agent %s: reveal", agent->name);
    }
    return true;
}

bool outputs_settle(sandbox *zones, fault *error)
{
    name_list releases = {0};
    bool has_outputs = false;
    for (agent_settings *agent = zones->agents; agent < zones->agents + zones->agent_count;
         agent++) {
        has_outputs |= agent_judged_count(agent) > 0;
        for (size_t i = 0; i < agent->output_count; i++)
            if (!settle_output(zones, agent, &agent->outputs[i], &releases, error))
                return false;
    }
    for (size_t i = 0; i < zones->agent_count; i++)
        if (!settle_grounds(zones, &zones->agents[i], error) ||
            !settle_revealed(zones, &zones->agents[i], error))
            return false;
    if (!has_outputs && !zones->traces)
        return true;
    if (!zones->traces)
        zones->traces = USUAL_TRACES;
    return resolve(zones, zones->traces, &zones->traces, error) &&
           freeze_folder(zones, "traces", zones->traces, error) &&
           (!has_outputs || freeze_folder(zones, "vetbox's own files",
                                          path_join(zones->project_root, OWN_FOLDER).text, error));
}
