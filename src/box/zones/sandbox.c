#include "box/zones/sandbox.h"

#include "base/digest.h"
#include "base/suggest.h"
#include "base/system/process.h"
#include "box/zones/doors.h"
#include "box/zones/outputs.h"
#include "box/zones/places.h"

#include <pwd.h>
#include <unistd.h>

const char *box_mode_name(box_mode mode)
{
    return mode == MODE_FULL ? "full" : "landlock";
}

const char *sandbox_variable(const sandbox *zones, const char *name)
{
    return environment_get(zones->environment, name);
}

const agent_settings *sandbox_find_agent(const sandbox *zones, const char *name, fault *error)
{
    suggestion hint = {.typed = span_of(name)};
    for (size_t i = 0; i < zones->agent_count; i++) {
        if (strcmp(zones->agents[i].name, name) == 0)
            return &zones->agents[i];
        suggestion_offer(&hint, span_of(zones->agents[i].name));
    }
    fault_set(error, "Unknown agent %s%s", text_quote(hint.typed).text,
              suggestion_or_choices(&hint).text);
    return NULL;
}

bool sandbox_is_agents_ground(const sandbox *zones, const char *resolved)
{
    for (const agent_settings *agent = zones->agents; agent < zones->agents + zones->agent_count;
         agent++) {
        if (path_is_within(resolved, agent->territory))
            return true;
        for (size_t i = 0; i < agent->write_access.count; i++)
            if (path_is_within(resolved, agent->write_access.each[i]))
                return true;
    }
    return false;
}

/* Where note_link() keeps the links that a resolution passes. */
typedef struct {
    buffer *links;
    arena *pool;
} link_notes;

static bool note_link(void *context, const char *step, const char *target, fault *error)
{
    link_notes *notes = context;
    if (!target)
        return true;
    known_link link = {arena_string(notes->pool, span_of(step)),
                       arena_string(notes->pool, span_of(target))};
    if (link.path && link.target)
        buffer_add(notes->links, (span){(const char *)&link, sizeof link});
    return (link.path && link.target && !notes->links->failed) || fault_out_of_memory(error);
}

static bool resolve_noting_links(const char *home, const char *base, const char *path,
                                 link_notes notes, const char **resolved, fault *error)
{
    if (path[0] == '~' && path[1] && path[1] != '/')
        return fault_set(error, "%s: only your own home can be written with ~",
                         text_quote(span_of(path)).text);
    path_text from_home = path_join(home, path + (path[0] == '~'));
    path_text result;
    if (!path_resolve(base, path[0] == '~' ? from_home.text : path,
                      &(path_watcher){note_link, &notes}, &result, error))
        return fault_add_context(error, "cannot resolve %s", text_quote(span_of(path)).text);
    *resolved = arena_string(notes.pool, span_of(result.text));
    return *resolved || fault_out_of_memory(error);
}

/* Refuses a link that an agent could have made, among those from the byte `from` on. */
static bool check_links(const sandbox *zones, const buffer *links, size_t from, fault *error)
{
    for (size_t at = from; at < links->length; at += sizeof(known_link)) {
        const known_link *link = (const known_link *)(links->bytes + at);
        if (sandbox_is_agents_ground(zones, link->path))
            return fault_set(error,
                             "a configured path passes through the link %s, which an agent can "
                             "change; remove the link, or name its target",
                             link->path);
    }
    return true;
}

bool sandbox_resolve(const sandbox *zones, const char *base, const char *path, buffer *links,
                     arena *pool, const char **resolved, fault *error)
{
    buffer unwanted = {0};
    links = links ? links : &unwanted;
    size_t before = links->length;
    bool ok =
        resolve_noting_links(zones->home, base, path, (link_notes){links, pool}, resolved, error) &&
        check_links(zones, links, before, error);
    if (!ok)
        links->length = before;
    buffer_free(&unwanted);
    return ok;
}

bool sandbox_read_file(const sandbox *zones, const char *path, size_t most, buffer *contents)
{
    arena pool = {0};
    const char *resolved = "/";
    fault cause = {0};
    bool ok = sandbox_resolve(zones, "/", path, NULL, &pool, &resolved, &cause) &&
              path_read_start(resolved, most, contents);
    contents->failed |= cause.kind == FAULT_OUT_OF_MEMORY;
    arena_free(&pool);
    return ok;
}

bool sandbox_is_beyond_agents(const void *zones, const char *path)
{
    arena pool = {0};
    const char *resolved = "/";
    fault ignored;
    bool is_safe = sandbox_resolve(zones, "/", path, NULL, &pool, &resolved, &ignored) &&
                   !sandbox_is_agents_ground(zones, resolved);
    arena_free(&pool);
    return is_safe;
}

bool sandbox_state_folder(const sandbox *zones, const char *kind, arena *pool,
                          const char **resolved, fault *error)
{
    const char *state = sandbox_variable(zones, "XDG_STATE_HOME");
    path_text own = path_join(state && state[0] == '/' ? state : "~/.local/state", "vetbox");
    return sandbox_resolve(zones, "/", path_join(own.text, kind).text, NULL, pool, resolved, error);
}

const char *sandbox_state_of(const sandbox *zones, const agent_settings *agent, const char *folder,
                             arena *pool)
{
    digest project = digest_of(span_of(zones->project_root));
    return arena_printf(pool, "%s/%.16s-%s", folder, project.hex, agent->name);
}

static bool settle_path(sandbox *zones, const char *base, const char **path, fault *error)
{
    link_notes notes = {&zones->links, &zones->pool};
    return !*path || resolve_noting_links(zones->home, base, *path, notes, path, error);
}

static bool settle_paths(sandbox *zones, name_list *paths, fault *error)
{
    for (size_t i = 0; i < paths->count; i++)
        if (!settle_path(zones, zones->project_root, &paths->each[i], error))
            return false;
    return true;
}

static bool settle_hidden(sandbox *zones, hidden_pattern *pattern, const char *written,
                          fault *error)
{
    const char *wild = strpbrk(written, "*?[");
    while (wild && wild > written && wild[-1] != '/')
        wild--;
    if (wild && (strstr(wild, "/../") || strstr(wild, "/./")))
        return fault_set(error, "hide: %s has . or .. after a wildcard",
                         text_quote(span_of(written)).text);
    *pattern = (hidden_pattern){
        .folder =
            wild ? arena_printf(&zones->pool, "%.*s.", (int)(wild - written), written) : written,
        .wildcards = wild,
    };
    return pattern->folder ? settle_path(zones, zones->project_root, &pattern->folder, error)
                           : fault_out_of_memory(error);
}

static bool settle_home(sandbox *zones, fault *error)
{
    const char *home = sandbox_variable(zones, "HOME");
    struct passwd record;
    struct passwd *found = NULL;
    char room[4096];
    if (!home && getpwuid_r(getuid(), &record, room, sizeof room, &found) == 0 && found)
        home = found->pw_dir;
    zones->home =
        arena_string(&zones->pool, span_of(home && home[0] == '/' ? home : "/nonexistent"));
    if (!zones->home)
        return fault_out_of_memory(error);
    /* A home that cannot be looked into matters only to paths that start with ~. */
    return settle_path(zones, "/", &zones->home, error) || error->kind != FAULT_OUT_OF_MEMORY;
}

static bool settle_all_paths(sandbox *zones, const char *base, fault *error)
{
    bool ok = settle_home(zones, error) && settle_path(zones, base, &zones->project_root, error) &&
              settle_path(zones, zones->project_root, &zones->framework_root, error) &&
              settle_paths(zones, &zones->packages, error) &&
              settle_paths(zones, &zones->runtime, error) &&
              settle_paths(zones, &zones->frozen, error);
    zones->hidden = arena_zeroed(&zones->pool, zones->hide.count, sizeof *zones->hidden);
    ok = ok && (zones->hidden || fault_out_of_memory(error));
    for (size_t i = 0; ok && i < zones->hide.count; i++)
        ok = settle_hidden(zones, &zones->hidden[i], zones->hide.each[i], error);
    for (agent_settings *agent = zones->agents; ok && agent < zones->agents + zones->agent_count;
         agent++)
        ok = settle_path(zones, zones->project_root, &agent->territory, error) &&
             settle_paths(zones, &agent->read_access, error) &&
             settle_paths(zones, &agent->write_access, error);
    return ok;
}

static bool check_grantable(const char *path, fault *error)
{
    return !place_is_reserved(path) ||
           fault_set(error,
                     "%s cannot be given to an agent, since the box needs its own; name a "
                     "narrower folder",
                     path);
}

static bool check_all_grantable(const name_list *paths, fault *error)
{
    for (size_t i = 0; i < paths->count; i++)
        if (!check_grantable(paths->each[i], error))
            return false;
    return true;
}

static bool check_apart(const agent_settings *agent, const agent_settings *other, fault *error)
{
    if (paths_overlap(agent->territory, other->territory))
        return fault_set(error, "its territory overlaps that of %s; give each a folder of its own",
                         other->name);
    for (size_t i = 0; i < agent->write_access.count; i++)
        if (paths_overlap(agent->write_access.each[i], other->territory))
            return fault_set(error, "write_access %s reaches into the territory of %s",
                             agent->write_access.each[i], other->name);
    return true;
}

static bool check_agent(const sandbox *zones, const agent_settings *agent, fault *error)
{
    if (!path_is_within(agent->territory, zones->project_root))
        return fault_set(error, "its territory %s is not inside the project %s", agent->territory,
                         zones->project_root);
    if (zones->framework_root && path_is_within(agent->territory, zones->framework_root))
        return fault_set(error, "its territory lies in framework_root, which no agent may touch");
    for (const agent_settings *other = zones->agents; other < zones->agents + zones->agent_count;
         other++)
        if (other != agent && !check_apart(agent, other, error))
            return false;
    return check_all_grantable(&agent->read_access, error) &&
           check_all_grantable(&agent->write_access, error) &&
           doors_check_agent(zones, agent, error);
}

bool sandbox_settle(sandbox *zones, const char *base, fault *error)
{
    if (!settle_all_paths(zones, base, error) || !check_links(zones, &zones->links, 0, error) ||
        !check_grantable(zones->project_root, error) ||
        !check_all_grantable(&zones->runtime, error))
        return false;
    for (size_t i = 0; i < zones->agent_count; i++)
        if (!check_agent(zones, &zones->agents[i], error))
            return fault_add_context(error, "agent %s", zones->agents[i].name);
    return outputs_settle(zones, error);
}

void sandbox_free(sandbox *zones)
{
    arena_free(&zones->pool);
    buffer_free(&zones->links);
}
