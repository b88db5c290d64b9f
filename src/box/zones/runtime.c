#include "box/zones/runtime.h"

#include "base/system/process.h"
#include "box/zones/credentials.h"
#include "box/zones/installs.h"
#include "box/zones/places.h"
#include "box/zones/toolchains.h"

#include <dirent.h>
#include <glob.h>
#include <stdio.h>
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
    "/etc/fonts",
    /* lscpu fails without this folder. It tells of the processors, and of no other hardware. */
    "/sys/devices/system/cpu",
    /* Debian's chromium runs each file of /etc/chromium.d, and fails if there is none. Only this
     * one is shown, since another holds keys. */
    "/etc/chromium.d/default-flags",
};

#define SYSTEM_PROGRAMS "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

bool runtime_may_hide(const char *path)
{
    return credentials_may_be(path);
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

const char *runtime_resolve(plan *reach, const char *path)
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
    buffer_free(&links);
    return is_usable ? resolved : NULL;
}

const char *runtime_add(plan *reach, const char *path, const char *why)
{
    const char *resolved = runtime_resolve(reach, path);
    if (resolved && !plan_shows(reach, resolved))
        plan_add(reach, ENTRY_RUNTIME, resolved, why);
    return resolved;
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
    install_add_above(reach, path_parent(path).text);
    install_add_above(reach, path_parent(program).text);
    /* A command that npm installed is a link into its package, which needs its siblings. */
    const char *packages = strstr(program, "/node_modules/");
    if (packages) {
        path_text folder;
        snprintf(folder.text, sizeof folder.text, "%.*s/node_modules", (int)(packages - program),
                 program);
        runtime_add(reach, folder.text, "The program");
    }
}

/* Adds the programs that the links in a folder of PATH lead to, since npm, pipx and uv put only a
 * link there. The system's own folders are skipped: they hold hundreds of links, which stay in the
 * system, and following them would double the time to start. */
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
        path_text target;
        fault ignored;
        if (entry->d_type != DT_REG && entry->d_type != DT_DIR &&
            path_resolve(folder, entry->d_name, NULL, &target, &ignored) &&
            !plan_shows(reach, target.text))
            add_program(reach, path_join(folder, entry->d_name).text);
    }
    closedir(listing);
}

/* Adds each folder of a search path, with its install and its linked programs. */
static void add_program_folders(plan *reach, const char *search_path)
{
    for (path_text written; process_take_folder(&search_path, &written);) {
        if (written.text[0] != '/' || names_have(&reach->program_folders, written.text))
            continue;
        const char *folder = runtime_add(reach, written.text, "On PATH");
        if (folder && !names_have(&reach->program_folders, folder)) {
            plan_remember(reach, &reach->program_folders, folder);
            install_add_above(reach, folder);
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

/* update-alternatives is the usual way to put a toolchain of /opt into /usr/bin, whose links are
 * not followed otherwise. */
static void add_chosen_alternatives(plan *reach)
{
    static const char *const choices[] = {"/etc/alternatives/java", "/etc/alternatives/go",
                                          "/etc/alternatives/node"};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        path_text target = {""};
        if (readlink(choices[i], target.text, sizeof target.text - 1) > 0 &&
            !path_is_within(target.text, "/usr"))
            add_program(reach, choices[i]);
    }
}

void runtime_add_to_plan(plan *reach)
{
    for (size_t i = 0; i < COUNT_OF(system_paths); i++)
        add_system_path(reach, system_paths[i]);
    add_java_settings(reach);
    toolchains_add_to_plan(reach);
    add_chosen_alternatives(reach);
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
