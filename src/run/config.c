#include "run/config.h"

#include "base/system/file.h"
#include "base/system/process.h"
#include "formats/json_reader.h"
#include "gate/readers/read.h"
#include "run/config_policies.h"
#include "run/config_tables.h"

#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

bool config_current_folder(path_text *current, fault *error)
{
    return getcwd(current->text, sizeof current->text) ||
           fault_from_errno(error, "cannot tell the current folder");
}

bool config_find(path_text *found, fault *error)
{
    path_text folder;
    found->text[0] = '\0';
    if (!config_current_folder(&folder, error))
        return false;
    for (;; folder = path_parent(folder.text)) {
        path_text candidate = path_join(folder.text, CONFIG_NAME);
        struct stat status;
        if (lstat(candidate.text, &status) == 0) {
            if (found->text[0])
                return fault_set(error,
                                 "both %s and %s apply here, and an agent may have written the "
                                 "nearer one; choose with --config",
                                 found->text, candidate.text);
            *found = candidate;
        }
        if (strcmp(folder.text, "/") == 0)
            return true;
    }
}

static bool add_copy(sandbox *zones, name_list *list, span name)
{
    return names_add(list, &zones->pool, arena_string(&zones->pool, name));
}

/* Finds the Python package that belongs to this program, so that it can be protected. pip puts the
 * command in the `bin` of a prefix, and the package under its `lib`. */
static bool find_own_package(sandbox *zones, const char *program)
{
    path_text prefix = path_parent(path_parent(program).text);
    glob_t found = {0};
    bool ok = glob(path_join(prefix.text, "lib/python3*/*-packages/vetbox").text, 0, NULL,
                   &found) != GLOB_NOSPACE;
    for (size_t i = 0; ok && i < found.gl_pathc; i++)
        ok = add_copy(zones, &zones->packages, span_of(found.gl_pathv[i]));
    globfree(&found);
    return ok;
}

/* Makes vetbox's own folder and program read-only. Whatever an agent's territory is, it may not
 * change the program that confines it next time. */
static bool freeze_own_files(sandbox *zones, fault *error)
{
    path_text program;
    bool ok = names_add(&zones->frozen, &zones->pool, OWN_FOLDER);
    if (ok && process_own_program(&program))
        ok = add_copy(zones, &zones->frozen, span_of(program.text)) &&
             find_own_package(zones, program.text);
    return ok || fault_out_of_memory(error);
}

static bool settle(sandbox *zones, fault *error)
{
    return freeze_own_files(zones, error) && sandbox_settle(zones, "/", error) &&
           config_freeze_policies(zones, error);
}

static bool read_file(sandbox *zones, fault *error)
{
    /* It is read as a policy is: TOML, and under the same limit. */
    input source = input_from_file(ROLE_POLICY, zones->config_path);
    settings_reader in = {.source = input_bytes(&source), .pool = &zones->pool, .error = error};
    value root;
    bool ok = read_tree(&source, NULL, &zones->pool, &root, error) &&
              config_read_tables(&in, &root, zones);
    input_free(&source);
    return ok;
}

bool config_choose(const char *given, path_text *found, fault *error)
{
    if (given)
        return snprintf(found->text, sizeof found->text, "%s", given) < (int)sizeof found->text ||
               fault_set(error, "the path of the configuration is too long");
    return config_find(found, error) &&
           (found->text[0] || fault_set(error, "there is no " CONFIG_NAME
                                               " here or above; `vetbox init` writes one"));
}

static bool locate(sandbox *zones, const char *path, fault *error)
{
    path_text found;
    if (!config_choose(path, &found, error))
        return false;
    zones->config_path = arena_string(&zones->pool, span_of(found.text));
    return zones->config_path || fault_out_of_memory(error);
}

bool config_load(sandbox *zones, const char *path, char *const *environment, fault *error)
{
    *zones = (sandbox){.environment = environment, .project_root = "."};
    path_text current;
    if (!locate(zones, path, error) || !config_current_folder(&current, error) ||
        !read_file(zones, error))
        return false;
    path_text file =
        path_join(zones->config_path[0] == '/' ? "/" : current.text, zones->config_path);
    /* Starting from the folder as it was spelt lets the links on the way to it be seen. */
    if (zones->project_root[0] != '/' && zones->project_root[0] != '~')
        zones->project_root =
            arena_printf(&zones->pool, "%s/%s", path_parent(file.text).text, zones->project_root);
    if (!zones->project_root || !add_copy(zones, &zones->frozen, span_of(file.text)))
        return fault_out_of_memory(error);
    return settle(zones, error);
}

bool config_from_json(sandbox *zones, const char *text, char *const *environment, fault *error)
{
    *zones = (sandbox){.environment = environment, .project_root = "/"};
    settings_reader in = {.source = span_of(text), .pool = &zones->pool, .error = error};
    value root;
    bool ok = json_read(in.source, LIMIT_DEPTH, &zones->pool, &root, error) &&
              config_read_list(&in, &root, "frozen", &zones->frozen) &&
              config_read_list(&in, &root, "packages", &zones->packages) &&
              config_read_tables(&in, value_get(&root, SPAN("tables")), zones) &&
              settle(zones, error);
    error->at = (position){0};
    return ok;
}

bool config_for_current_folder(sandbox *zones, agent_settings *agent, char *const *environment,
                               fault *error)
{
    *zones = (sandbox){
        .environment = environment, .project_root = ".", .agents = agent, .agent_count = 1};
    agent->name = "default";
    agent->territory = ".";
    agent->attempts = agent->attempts ? agent->attempts : 1;
    path_text current;
    if (!config_current_folder(&current, error))
        return false;
    if (strcmp(current.text, "/") == 0)
        return fault_set(error, "/ cannot be a territory; go to a project's folder first");
    /* A vetbox.toml here is made read-only. This run does not read it, but a later one will trust
     * it. */
    if (!names_add(&zones->frozen, &zones->pool, CONFIG_NAME))
        return fault_out_of_memory(error);
    if (!freeze_own_files(zones, error) || !sandbox_settle(zones, current.text, error) ||
        !config_freeze_policies(zones, error))
        return false;
    return !path_is_within(zones->home, current.text) ||
           fault_set(error,
                     "%s holds your whole home, so it cannot be a territory; go to a project's "
                     "folder first",
                     current.text);
}

bool config_load_ground(sandbox *zones, const char *path, char *const *environment, fault *error)
{
    fault ignored;
    if (config_load(zones, path, environment, &ignored))
        return true;
    if (fault_lacks_memory(&ignored))
        return fault_out_of_memory(error);
    sandbox_free(zones);
    agent_settings unnamed = {0};
    if (config_for_current_folder(zones, &unnamed, environment, &ignored)) {
        zones->agents = arena_alloc(&zones->pool, sizeof unnamed);
        if (zones->agents)
            *zones->agents = unnamed;
        return zones->agents || fault_out_of_memory(error);
    }
    sandbox_free(zones);
    *zones = (sandbox){.environment = environment, .home = "/"};
    return !fault_lacks_memory(&ignored) || fault_out_of_memory(error);
}

bool config_digest(const char *path, digest *found, fault *error)
{
    buffer text = {0};
    file_read_all(path, LIMIT_POLICY_BYTES, &text);
    *found = digest_of(buffer_span(&text));
    bool ok = !text.failed || fault_out_of_memory(error);
    buffer_free(&text);
    return ok;
}

bool config_for_state(sandbox *zones, char *const *environment, fault *error)
{
    *zones = (sandbox){.environment = environment, .project_root = "/nonexistent"};
    return sandbox_settle(zones, "/", error);
}
