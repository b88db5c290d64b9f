#include "box/zones/plan.h"

#include "box/zones/client_settings.h"
#include "box/zones/git.h"
#include "box/zones/runtime.h"
#include "box/zones/traces.h"
#include "box/zones/view.h"

#include <unistd.h>

const char *entry_kind_name(entry_kind kind)
{
    static const char *const names[] = {"link",   "runtime", "read",   "write",
                                        "pinned", "frozen",  "masked", "hidden"};
    return names[kind];
}

static void add_entry(plan *reach, plan_entry entry)
{
    entry.path = arena_string(&reach->pool, span_of(entry.path));
    if (entry.path && entry.why)
        buffer_add(&reach->entries, (span){(const char *)&entry, sizeof entry});
    reach->failed |= !entry.path || !entry.why || reach->entries.failed;
}

void plan_add(plan *reach, entry_kind kind, const char *path, const char *why)
{
    add_entry(reach, (plan_entry){kind, path, why, .source = NULL});
}

void plan_add_from(plan *reach, const char *path, const char *source, const char *why)
{
    const char *kept = arena_string(&reach->pool, span_of(source));
    reach->failed |= !kept;
    add_entry(reach, (plan_entry){ENTRY_READ, path, why, kept});
}

void plan_add_links(plan *reach, const buffer *links)
{
    for (size_t at = 0; at < links->length; at += sizeof(known_link)) {
        const known_link *link = (const known_link *)(links->bytes + at);
        plan_add(reach, ENTRY_LINK, link->path, link->target);
        runtime_link_from_home(reach, link->path);
    }
}

void plan_remember(plan *reach, name_list *list, const char *name)
{
    if (!names_have(list, name))
        reach->failed |= !names_add(list, &reach->pool, arena_string(&reach->pool, span_of(name)));
}

const plan_entry *plan_covering(const plan *reach, entry_kind kind, const char *path)
{
    for (size_t i = 0; i < plan_count(reach); i++)
        if (plan_at(reach, i)->kind == kind && path_is_within(path, plan_at(reach, i)->path))
            return plan_at(reach, i);
    return NULL;
}

bool plan_shows(const plan *reach, const char *path)
{
    return plan_covering(reach, ENTRY_RUNTIME, path) || plan_covering(reach, ENTRY_READ, path) ||
           plan_covering(reach, ENTRY_WRITE, path);
}

bool plan_lets_write(const plan *reach, const char *path)
{
    return plan_covering(reach, ENTRY_WRITE, path) && !plan_covering(reach, ENTRY_FROZEN, path);
}

void plan_keep_only(plan *reach, bool (*is_kept)(const plan *reach, const plan_entry *entry))
{
    buffer kept = {0};
    for (size_t i = 0; i < plan_count(reach); i++)
        if (is_kept(reach, plan_at(reach, i)))
            buffer_add(&kept, (span){(const char *)plan_at(reach, i), sizeof(plan_entry)});
    buffer_free(&reach->entries);
    reach->entries = kept;
    reach->failed |= kept.failed;
}

const char *plan_start_folder(const plan *reach, const char *current)
{
    return path_is_within(current, reach->agent->territory) ? current : reach->agent->territory;
}

static void add_all(plan *reach, entry_kind kind, const name_list *paths, const char *why)
{
    for (size_t i = 0; i < paths->count; i++) {
        plan_add(reach, kind, paths->each[i], why);
        runtime_link_from_home(reach, paths->each[i]);
    }
}

static void add_grants(plan *reach)
{
    const agent_settings *agent = reach->agent;
    plan_add(reach, ENTRY_WRITE, agent->territory, "Inside agent territory");
    add_all(reach, ENTRY_WRITE, &agent->write_access, "Named in write_access");
    add_all(reach, ENTRY_READ, &agent->read_access, "Named in read_access");
    if (!agent->reads_only_listed)
        plan_add(reach, ENTRY_READ, reach->zones->project_root, "Inside project (read-only)");
    add_all(reach, ENTRY_RUNTIME, &reach->zones->runtime, "Named in runtime");
    plan_add_links(reach, &reach->zones->links);
}

/* Hides the framework. Its packages lie in the runtime, where mode landlock can hide nothing, so
 * there they are only frozen. */
static void add_framework(plan *reach)
{
    static const char reason[] = "Framework files are off limits";
    const sandbox *zones = reach->zones;
    if (zones->framework_root)
        plan_add(reach, ENTRY_HIDDEN, zones->framework_root, reason);
    for (size_t i = 0; i < zones->packages.count; i++)
        plan_add(reach, zones->mode == MODE_FULL ? ENTRY_HIDDEN : ENTRY_FROZEN,
                 zones->packages.each[i], reason);
}

static void add_locks(plan *reach)
{
    const sandbox *zones = reach->zones;
    add_framework(reach);
    for (size_t i = 0; i < zones->hide.count; i++)
        if (!zones->hidden[i].wildcards)
            plan_add(reach, ENTRY_HIDDEN, zones->hidden[i].folder, HIDDEN_BY_SETTINGS);
    /* An absent name cannot be locked, and `check` must not promise more than the box keeps. */
    for (size_t i = 0; i < zones->frozen.count; i++)
        if (access(zones->frozen.each[i], F_OK) == 0)
            plan_add(reach, ENTRY_FROZEN, zones->frozen.each[i], "Belongs to vetbox (read-only)");
    /* A folder above the territory, such as the project root, is read-only already. */
    for (size_t i = 0; i < zones->frozen_folders.count; i++)
        if (plan_covering(reach, ENTRY_WRITE, zones->frozen_folders.each[i]))
            plan_add(reach, ENTRY_FROZEN, zones->frozen_folders.each[i],
                     "Only the gate writes here (read-only)");
}

/* Hides the folders of kept homes and of private copies, and finds this agent's kept home. Kept
 * homes hold log-ins, so no agent sees the folder of them, whatever its read_access. */
static bool add_kept_homes(plan *reach, fault *error)
{
    const char *homes;
    if (!sandbox_state_folder(reach->zones, "homes", &reach->pool, &homes, error))
        return !reach->agent->keeps_home && error->kind != FAULT_OUT_OF_MEMORY;
    plan_add(reach, ENTRY_HIDDEN, homes, "Kept homes are private");
    plan_add(reach, ENTRY_HIDDEN, path_join(path_parent(homes).text, STATE_OF_CHANGES).text,
             "The copies for gated changes are private");
    if (reach->agent->keeps_home) {
        reach->kept_home = sandbox_state_of(reach->zones, reach->agent, homes, &reach->pool);
        reach->failed |= !reach->kept_home;
    }
    return true;
}

static bool add_all_but_runtime(plan *reach, fault *error)
{
    add_grants(reach);
    add_locks(reach);
    if (!add_kept_homes(reach, error))
        return false;
    traces_add_to_plan(reach);
    git_add_to_plan(reach);
    client_settings_add_to_plan(reach);
    return !reach->failed || fault_out_of_memory(error);
}

bool plan_make_cautious(plan *reach, const sandbox *zones, const agent_settings *agent,
                        fault *error)
{
    *reach = (plan){.zones = zones, .agent = agent, .lacks_runtime = true};
    return add_all_but_runtime(reach, error);
}

bool plan_make_in_view(plan *reach, const sandbox *zones, const agent_settings *agent,
                       const project_view *view, fault *error)
{
    *reach = (plan){.zones = zones, .agent = agent, .view = view};
    if (!add_all_but_runtime(reach, error))
        return false;
    runtime_add_to_plan(reach);
    if (view)
        view_add_to_plan(reach);
    return !reach->failed || fault_out_of_memory(error);
}

bool plan_make(plan *reach, const sandbox *zones, const agent_settings *agent, fault *error)
{
    return plan_make_in_view(reach, zones, agent, NULL, error);
}

void plan_free(plan *reach)
{
    arena_free(&reach->pool);
    buffer_free(&reach->entries);
}
