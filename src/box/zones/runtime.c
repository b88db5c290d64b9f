#include "box/zones/runtime.h"

#include "base/system/process.h"
#include "box/zones/places.h"

#include <dirent.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const system_paths[] = {
    "/usr",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/ssl/certs",
    "/etc/ssl/cert.pem",
    "/etc/ssl/openssl.cnf",
    "/etc/ca-certificates/extracted",
    "/etc/pki/ca-trust",
    "/etc/pki/tls/certs",
    "/etc/pki/tls/cert.pem",
    "/etc/crypto-policies",
    "/etc/localtime",
    "/etc/manpath.config",
    "/etc/os-release",
    "/etc/protocols",
    "/etc/services",
};

#define SYSTEM_PROGRAMS "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

static const struct {
    const char *variable, *usual;
} toolchains[] = {
    {"PYENV_ROOT", "~/.pyenv"}, {"UV_PYTHON_INSTALL_DIR", "~/.local/share/uv/python"},
    {"NVM_DIR", "~/.nvm"},      {"RUSTUP_HOME", "~/.rustup"},
    {"CONDA_PREFIX", NULL},
};

static const char *const credential_files[] = {
    ".condarc", "condarc", ".npmrc", "etc/npmrc", "pip.conf", "credentials", "credentials.toml",
};

bool runtime_may_hide(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(credential_files); i++)
        if (strstr(path, credential_files[i]))
            return true;
    return false;
}

void runtime_link_from_home(plan *reach, const char *path)
{
    if (path_is_within(path, reach->zones->home) && strcmp(path, reach->zones->home) != 0)
        plan_remember(reach, &reach->home_links, path);
}

/* A folder above the home or the project would bring all of that along. */
static bool is_too_wide(const plan *reach, const char *path)
{
    bool is_system = strcmp(path, "/usr") == 0;
    return place_is_reserved(path) || path_is_within("/tmp", path) ||
           path_is_within("/etc", path) ||
           (!is_system && (path_is_within(reach->zones->home, path) ||
                           path_is_within(reach->zones->project_root, path)));
}

const char *runtime_add(plan *reach, const char *path, const char *why)
{
    const char *resolved = NULL;
    buffer links = {0};
    fault cause = {0};
    bool is_usable =
        (path[0] == '~' || (path[0] == '/' && access(path, F_OK) == 0)) &&
        sandbox_resolve(reach->zones, "/", path, &links, &reach->pool, &resolved, &cause) &&
        !is_too_wide(reach, resolved) && !sandbox_is_agents_ground(reach->zones, resolved) &&
        (path[0] == '/' || access(resolved, F_OK) == 0);
    reach->failed |= cause.kind == FAULT_OUT_OF_MEMORY;
    if (is_usable)
        plan_add_links(reach, &links);
    if (is_usable && !plan_shows(reach, resolved))
        plan_add(reach, ENTRY_RUNTIME, resolved, why);
    buffer_free(&links);
    return is_usable ? resolved : NULL;
}

static const char *add_install_root(plan *reach, const char *path)
{
    bool was_shown = path[0] == '/' && plan_covering(reach, ENTRY_RUNTIME, path);
    const char *root = runtime_add(reach, path, "Toolchain");
    for (size_t i = 0; root && !was_shown && i < COUNT_OF(credential_files); i++) {
        path_text file = path_join(root, credential_files[i]);
        if (access(file.text, F_OK) == 0)
            plan_add(reach, ENTRY_HIDDEN, file.text, "May hold credentials");
    }
    return root;
}

/* The `home` of a virtual environment is the folder of the Python that it was made from. */
static void add_base_of_environment(plan *reach, buffer *settings)
{
    for (const char *line = buffer_string(settings); *line; line += strspn(line, "\r\n")) {
        size_t length = strcspn(line, "\r\n");
        path_text home;
        if (strncmp(line, "home = ", 7) == 0 && length < sizeof home.text) {
            snprintf(home.text, sizeof home.text, "%.*s", (int)length - 7, line + 7);
            if (!add_install_root(reach, path_parent(home.text).text))
                runtime_add(reach, home.text, "Toolchain");
        }
        line += length;
    }
}

/* A folder of programs may be the `bin` of a virtual or conda environment. */
static void add_environment_above(plan *reach, const char *folder)
{
    path_text root = path_parent(folder);
    buffer settings = {0};
    if (path_read_start(path_join(root.text, "pyvenv.cfg").text, 16384, &settings)) {
        if (add_install_root(reach, root.text))
            add_base_of_environment(reach, &settings);
    } else if (access(path_join(root.text, "conda-meta").text, F_OK) == 0) {
        add_install_root(reach, root.text);
    }
    buffer_free(&settings);
}

static bool is_executable_file(const char *path)
{
    return access(path, X_OK) == 0 && access(path_join(path, ".").text, F_OK) != 0;
}

static void add_program(plan *reach, const char *path)
{
    const char *program = is_executable_file(path) ? runtime_add(reach, path, "The program") : NULL;
    if (!program)
        return;
    add_environment_above(reach, path_parent(path).text);
    add_environment_above(reach, path_parent(program).text);
    /* A command that npm installed is a link into its package, which needs its siblings. */
    const char *packages = strstr(program, "/node_modules/");
    if (packages) {
        path_text folder;
        snprintf(folder.text, sizeof folder.text, "%.*s/node_modules", (int)(packages - program),
                 program);
        runtime_add(reach, folder.text, "The program");
    }
}

/* npm, pipx and uv put only a link on PATH. The system's own folders hold hundreds of links, which
 * stay in the system, and following them would double the time to start. */
static void add_linked_programs(plan *reach, const char *folder)
{
    static const char *const system_folders[] = {"/usr/bin", "/usr/sbin", "/bin", "/sbin"};
    for (size_t i = 0; i < COUNT_OF(system_folders); i++)
        if (strcmp(folder, system_folders[i]) == 0)
            return;
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        path_text link = path_join(folder, entry->d_name);
        path_text target;
        if (entry->d_type != DT_REG && entry->d_type != DT_DIR &&
            realpath(link.text, target.text) && !plan_shows(reach, target.text))
            add_program(reach, link.text);
    }
    closedir(listing);
}

/* Takes the next folder of a search path. */
static void add_program_folders(plan *reach, const char *search_path)
{
    for (path_text written; process_take_folder(&search_path, &written);) {
        if (written.text[0] != '/' || names_have(&reach->program_folders, written.text))
            continue;
        const char *folder = runtime_add(reach, written.text, "On PATH");
        if (folder && !names_have(&reach->program_folders, folder)) {
            plan_remember(reach, &reach->program_folders, folder);
            add_environment_above(reach, folder);
            add_linked_programs(reach, folder);
        }
    }
}

static void for_each_match(plan *reach, const char *pattern, void (*take)(plan *, const char *))
{
    glob_t found = {0};
    if (glob(pattern, 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            take(reach, found.gl_pathv[i]);
    globfree(&found);
}

static void add_system_path(plan *reach, const char *path)
{
    runtime_add(reach, path, "System");
}

/* Debian keeps a part of each JDK in /etc, and of Maven, whose settings may hold passwords. */
static void add_java_settings(plan *reach)
{
    if (access("/usr/lib/jvm", F_OK) != 0)
        return;
    for_each_match(reach, "/etc/java*", add_system_path);
    add_system_path(reach, "/etc/maven/m2.conf");
    add_system_path(reach, "/etc/maven/logging");
}

static void remember_program_folder(plan *reach, const char *folder)
{
    plan_remember(reach, &reach->program_folders, folder);
}

/* What pip or npm installed has a shim on PATH, and the program itself in one of these. */
static void add_versions_of_toolchain(plan *reach, const char *root)
{
    if (!reach->zones->block.count)
        return;
    for_each_match(reach, path_join(root, "versions/*/bin").text, remember_program_folder);
    for_each_match(reach, path_join(root, "versions/node/*/bin").text, remember_program_folder);
}

void runtime_add_to_plan(plan *reach)
{
    for (size_t i = 0; i < COUNT_OF(system_paths); i++)
        add_system_path(reach, system_paths[i]);
    add_java_settings(reach);
    for (size_t i = 0; i < COUNT_OF(toolchains); i++) {
        const char *chosen = sandbox_variable(reach->zones, toolchains[i].variable);
        const char *written = chosen ? chosen : toolchains[i].usual;
        const char *root = written ? add_install_root(reach, written) : NULL;
        if (!root)
            continue;
        runtime_link_from_home(reach, root);
        add_versions_of_toolchain(reach, root);
    }
    add_program_folders(reach, SYSTEM_PROGRAMS);
    add_program_folders(reach, sandbox_variable(reach->zones, "PATH"));
    for (size_t i = 0; i < reach->zones->runtime.count; i++) {
        plan_remember(reach, &reach->program_folders, reach->zones->runtime.each[i]);
        plan_remember(reach, &reach->program_folders,
                      path_join(reach->zones->runtime.each[i], "bin").text);
    }
}

static path_text find_program(const plan *reach, const char *folder, const char *name)
{
    if (strchr(name, '/'))
        return path_join(name[0] == '/' ? "/" : folder, name + (name[0] == '/'));
    const char *search_path = sandbox_variable(reach->zones, "PATH");
    for (path_text each; process_take_folder(&search_path, &each);) {
        path_text candidate = path_join(each.text, name);
        if (access(candidate.text, X_OK) == 0)
            return candidate;
    }
    return (path_text){""};
}

void runtime_add_program(plan *reach, const char *folder, const char *name)
{
    add_program(reach, find_program(reach, folder, name).text);
}
