#include "box/zones/surroundings.h"

#include "box/zones/network_variables.h"
#include "box/zones/places.h"
#include "box/zones/toolchains.h"
#include "box/zones/view.h"

#include <strings.h>
#include <unistd.h>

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

static bool is_among(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

bool surroundings_is_reserved(const char *name)
{
    return is_among(name, own_names, COUNT_OF(own_names)) ||
           is_among(name, gate_names, COUNT_OF(gate_names)) ||
           is_among(name, harmless_names, COUNT_OF(harmless_names));
}

static bool is_set_by_box(const plan *reach, const char *name)
{
    return is_among(name, own_names, COUNT_OF(own_names)) ||
           is_among(name, gate_names, COUNT_OF(gate_names)) ||
           network_owns_variable(reach->agent, name);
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

/* A search for the longest secret with which `text` starts, since one secret's value may start
 * another's. */
typedef struct {
    const char *text;
    const char *name;
    size_t length;
} secret_search;

/* Case is ignored, since a secret in a host's name arrives in lower case. */
static void try_secret(void *context, const char *name, const char *secret)
{
    secret_search *search = context;
    if (secret && strlen(secret) > search->length &&
        strncasecmp(search->text, secret, strlen(secret)) == 0)
        *search = (secret_search){search->text, name, strlen(secret)};
}

void surroundings_add_without_secrets(const plan *reach, buffer *out, const char *text)
{
    const name_list *passed = &reach->agent->env;
    while (*text) {
        secret_search search = {text, NULL, SHORTEST_SECRET - 1};
        for (size_t i = 0; i < passed->count; i++)
            try_secret(&search, passed->each[i], sandbox_variable(reach->zones, passed->each[i]));
        secrets_for_each_key(reach->zones, reach->agent, try_secret, &search);
        if (search.name)
            buffer_printf(out, "${%s}", search.name);
        else
            buffer_add_byte(out, *text);
        text += search.name ? search.length : 1;
    }
}

const char *surroundings_user_name(const plan *reach)
{
    const char *name = sandbox_variable(reach->zones, "USER");
    return name && !strpbrk(name, ":\n") ? name : "agent";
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
    return ok && add_defaults(&passed, pool, variables) &&
           (!attempt || add_attempt(attempt, folders, pool, variables)) &&
           (!folders.outbox || add_outbox(attempt, folders.outbox, pool, variables));
}
