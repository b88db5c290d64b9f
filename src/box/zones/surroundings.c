#include "box/zones/surroundings.h"

#include "box/zones/hosts.h"
#include "box/zones/places.h"
#include "box/zones/toolchains.h"
#include "box/zones/view.h"

#include <strings.h>
#include <unistd.h>

/* A shorter value, such as "1" or "true", is no secret, and is part of any text. */
enum { SHORTEST_SECRET = 6 };

static const char *const harmless_names[] = {
    "PATH",
    "LANG",
    "LANGUAGE",
    "TZ",
    "TERM",
    "COLORTERM",
    "NO_COLOR",
    "COLUMNS",
    "LINES",
    "LC_ALL",
    "LC_COLLATE",
    "LC_CTYPE",
    "LC_MESSAGES",
    "LC_MONETARY",
    "LC_NUMERIC",
    "LC_TIME",
    "GIT_AUTHOR_NAME",
    "GIT_AUTHOR_EMAIL",
    "GIT_COMMITTER_NAME",
    "GIT_COMMITTER_EMAIL",
};

static const char *const own_names[] = {"HOME", "TMPDIR", "GIT_CONFIG_SYSTEM",
                                        "PWD",  "USER",   "LOGNAME"};

static const char *const gate_names[] = {"VETBOX_ATTEMPT", "VETBOX_FEEDBACK", "VETBOX_BRIEF",
                                         GIVE_UP_VARIABLE};

static const char *const proxy_names[] = {"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY",
                                          "http_proxy", "https_proxy", "all_proxy"};
static const char *const bypass_names[] = {"NO_PROXY", "no_proxy"};

static bool is_among(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

static bool is_set_by_box(const plan *reach, const char *name)
{
    return is_among(name, own_names, COUNT_OF(own_names)) ||
           is_among(name, gate_names, COUNT_OF(gate_names)) ||
           (reach->agent->hosts.count && (is_among(name, proxy_names, COUNT_OF(proxy_names)) ||
                                          is_among(name, bypass_names, COUNT_OF(bypass_names))));
}

static bool pass_if_set(const plan *reach, const char *name, arena *pool, name_list *names)
{
    return is_set_by_box(reach, name) || !sandbox_variable(reach->zones, name) ||
           names_have(names, name) || names_add(names, pool, name);
}

bool surroundings_passed_names(const plan *reach, arena *pool, name_list *names)
{
    bool ok = view_add_variable_names(reach, pool, names) &&
              toolchains_add_variable_names(reach, pool, names);
    for (size_t i = 0; ok && i < COUNT_OF(harmless_names); i++)
        ok = pass_if_set(reach, harmless_names[i], pool, names);
    for (size_t i = 0; ok && i < reach->agent->env.count; i++)
        ok = pass_if_set(reach, reach->agent->env.each[i], pool, names);
    return ok;
}

/* The longest, since one value may start another. A host's name arrives in lower case. */
static const char *find_secret(const plan *reach, const char *text, size_t *length)
{
    const char *found = NULL;
    *length = SHORTEST_SECRET - 1;
    for (size_t i = 0; i < reach->agent->env.count; i++) {
        const char *secret = sandbox_variable(reach->zones, reach->agent->env.each[i]);
        if (secret && strlen(secret) > *length && strncasecmp(text, secret, strlen(secret)) == 0) {
            found = reach->agent->env.each[i];
            *length = strlen(secret);
        }
    }
    return found;
}

void surroundings_add_without_secrets(const plan *reach, buffer *out, const char *text)
{
    while (*text) {
        size_t length;
        const char *name = find_secret(reach, text, &length);
        if (name)
            buffer_printf(out, "${%s}", name);
        else
            buffer_add_byte(out, *text);
        text += name ? length : 1;
    }
}

const char *surroundings_user_name(const plan *reach)
{
    const char *name = sandbox_variable(reach->zones, "USER");
    return name && !strpbrk(name, ":\n") ? name : "agent";
}

/* Node heeds the proxy's variables only if it is told to. */
static bool add_proxy(const name_list *hosts, arena *pool, name_list *variables)
{
    const char *bypassed = hosts_have_loopback(hosts) ? "" : "localhost,127.0.0.1,::1";
    bool ok = names_add(variables, pool, "NODE_USE_ENV_PROXY=1");
    for (size_t i = 0; ok && i < COUNT_OF(proxy_names); i++)
        ok =
            names_add(variables, pool,
                      arena_printf(pool, "%s=http://127.0.0.1:%d", proxy_names[i], BOX_PROXY_PORT));
    for (size_t i = 0; ok && i < COUNT_OF(bypass_names); i++)
        ok = names_add(variables, pool, arena_printf(pool, "%s=%s", bypass_names[i], bypassed));
    return ok;
}

static bool add_file_name(const char *variable, const char *path, arena *pool, name_list *variables)
{
    return !path || names_add(variables, pool, arena_printf(pool, "%s=%s", variable, path));
}

static bool add_attempt(size_t attempt, box_folders folders, arena *pool, name_list *variables)
{
    return names_add(variables, pool, arena_printf(pool, "VETBOX_ATTEMPT=%zu", attempt)) &&
           add_file_name("VETBOX_BRIEF", folders.brief, pool, variables) &&
           add_file_name("VETBOX_FEEDBACK", folders.feedback, pool, variables);
}

static bool add_outbox(size_t attempt, const char *outbox, arena *pool, name_list *variables)
{
    return add_file_name(attempt ? GIVE_UP_VARIABLE : JUNIT_VARIABLE,
                         path_join(outbox, attempt ? OUTBOX_GIVE_UP : OUTBOX_JUNIT).text, pool,
                         variables);
}

/* As root, tar would try to give files to their old owners, which the box does not allow. */
static bool add_defaults(const name_list *passed, arena *pool, name_list *variables)
{
    return (names_have(passed, "PATH") ||
            names_add(variables, pool, "PATH=/usr/local/bin:/usr/bin:/bin")) &&
           (geteuid() != 0 || names_have(passed, "TAR_OPTIONS") ||
            names_add(variables, pool, "TAR_OPTIONS=--no-same-owner"));
}

bool surroundings_environment(const plan *reach, box_folders folders, size_t attempt, arena *pool,
                              name_list *variables)
{
    const char *user = surroundings_user_name(reach);
    const char *const own_values[COUNT_OF(own_names)] = {
        folders.home, folders.temporary, folders.git_settings, folders.start, user, user,
    };
    name_list passed = {0};
    bool ok = surroundings_passed_names(reach, pool, &passed);
    for (size_t i = 0; ok && i < COUNT_OF(own_names); i++)
        ok = names_add(variables, pool, arena_printf(pool, "%s=%s", own_names[i], own_values[i]));
    for (size_t i = 0; ok && i < passed.count; i++)
        ok = names_add(variables, pool,
                       arena_printf(pool, "%s=%s", passed.each[i],
                                    sandbox_variable(reach->zones, passed.each[i])));
    /* A view is made of several mounts, and git would stop looking for its folder at the first. */
    ok = ok && (!reach->view || names_add(variables, pool, "GIT_DISCOVERY_ACROSS_FILESYSTEM=1"));
    const name_list *hosts = &reach->agent->hosts;
    return ok && add_defaults(&passed, pool, variables) &&
           (!hosts->count || add_proxy(hosts, pool, variables)) &&
           (!attempt || add_attempt(attempt, folders, pool, variables)) &&
           (!folders.outbox || add_outbox(attempt, folders.outbox, pool, variables));
}
