#include "box/zones/toolchains.h"

#include "box/zones/installs.h"
#include "box/zones/mise.h"
#include "box/zones/runtime.h"

#include <fnmatch.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* A program that keeps several versions of a toolchain in one folder. */
typedef struct {
    const char *variable; /* names its folder */
    const char *usual;    /* its folder in the home if the variable is not set; or NULL */
    install_layout layout;
    const char *version_file; /* looked for in the current folder and each above it; or NULL */
} manager;

#define CHROMIUM_FLAGS "/etc/chromium.d"
#define VERSIONS_OF_ANY_TOOL "installs/*/* installs/maven/*/apache-*"

static const manager managers[] = {
    {"PYENV_ROOT", ".pyenv", {NULL, "versions/* versions/*/envs/*"}, ".python-version"},
    {"RBENV_ROOT", ".rbenv", {NULL, "versions/*"}, ".ruby-version"},
    {"NODENV_ROOT", ".nodenv", {NULL, "versions/*"}, ".node-version"},
    {"GOENV_ROOT", ".goenv", {NULL, "versions/*"}, ".go-version"},
    {"UV_PYTHON_INSTALL_DIR", ".local/share/uv/python", {NULL, "*python-*"}, ".python-version"},
    {"NVM_DIR", ".nvm", {NULL, "versions/node/*"}, ".nvmrc"},
    {"FNM_DIR", ".local/share/fnm", {NULL, "node-versions/*/installation"}, NULL},
    {"FNM_DIR", ".fnm", {NULL, "node-versions/*/installation"}, NULL},
    {"VOLTA_HOME", ".volta", {"bin tools layout.v*", "tools/image/*/*"}, NULL},
    {"SDKMAN_DIR", ".sdkman", {"candidates", "candidates/*/*"}, NULL},
    {"ASDF_DATA_DIR", ".asdf", {NULL, VERSIONS_OF_ANY_TOOL}, ".tool-versions"},
    {"ASDF_DIR", NULL, {0}, NULL},
    {MISE_VARIABLE, MISE_USUAL_FOLDER, {NULL, VERSIONS_OF_ANY_TOOL}, ".tool-versions"},
    {"RUSTUP_HOME", ".rustup", {0}, "rust-toolchain.toml"},
    {"CONDA_PREFIX", NULL, {0}, NULL},
};

/* Each of these variables names one toolchain, which need not be on PATH. */
static const char *const toolchain_homes[] = {"JAVA_HOME", "GOROOT"};

/* Patterns for the variables that only choose among what is installed. */
static const char *const choosing_variables[] = {
    "VIRTUAL_ENV",      "PYENV_VERSION", "RBENV_VERSION",  "NODENV_VERSION", "GOENV_VERSION",
    "RUSTUP_TOOLCHAIN", "GOTOOLCHAIN",   "ASDF_*_VERSION", "MISE_*_VERSION", "MISE_ENV",
};

static void add_from_home(plan *reach, const char *name)
{
    const char *file =
        runtime_add(reach, path_join(reach->zones->home, name).text, "Chooses a version");
    if (file)
        runtime_link_from_home(reach, file);
}

/* Adds the files called `name` in the home and in each folder above the project. Outside the home
 * no link is followed, since whoever can write to a folder such as /tmp could aim one at a
 * secret. */
static void add_version_files(plan *reach, const char *name)
{
    add_from_home(reach, name);
    for (path_text folder = path_copy(reach->zones->project_root); folder.text[1];) {
        folder = path_parent(folder.text);
        path_text file = path_join(folder.text, name);
        struct stat status;
        if (lstat(file.text, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 1)
            runtime_add(reach, file.text, "Chooses a version");
    }
}

static void add_manager(plan *reach, const manager *known)
{
    const char *chosen = sandbox_variable(reach->zones, known->variable);
    bool is_in_home =
        known->usual && access(path_join(reach->zones->home, known->usual).text, F_OK) == 0;
    if (!chosen && !is_in_home)
        return;
    const char *root =
        install_add(reach, chosen ? chosen : path_join("~", known->usual).text, known->layout);
    if (root)
        runtime_link_from_home(reach, root);
    if (root && known->version_file)
        add_version_files(reach, known->version_file);
}

void toolchains_add_to_plan(plan *reach)
{
    for (size_t i = 0; i < COUNT_OF(managers); i++)
        add_manager(reach, &managers[i]);
    add_from_home(reach, ".asdfrc");
    for (size_t i = 0; i < COUNT_OF(toolchain_homes); i++) {
        const char *chosen = sandbox_variable(reach->zones, toolchain_homes[i]);
        const char *programs =
            chosen ? runtime_resolve(reach, path_join(chosen, "bin").text) : NULL;
        if (programs)
            install_add_above(reach, programs);
    }
}

static bool pass_if_set(const plan *reach, const char *name, arena *pool, name_list *names)
{
    return name && (!sandbox_variable(reach->zones, name) || names_have(names, name) ||
                    names_add(names, pool, name));
}

/* True if the box shows the toolchain that the variable names. A tool that is sent to a folder
 * which the box lacks fails, though without the variable it might find another. */
static bool names_what_is_shown(const plan *reach, const char *variable)
{
    const char *chosen = sandbox_variable(reach->zones, variable);
    path_text programs;
    fault ignored;
    return chosen && chosen[0] == '/' &&
           path_resolve("/", path_join(chosen, "bin").text, NULL, &programs, &ignored) &&
           plan_shows(reach, programs.text) &&
           plan_shows(reach, path_join(path_parent(programs.text).text, "lib").text);
}

static bool pass_if_choosing(const plan *reach, const char *setting, arena *pool, name_list *names)
{
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(setting, "="), setting);
    for (size_t i = 0; i < COUNT_OF(choosing_variables); i++)
        if (name[0] == choosing_variables[i][0] && fnmatch(choosing_variables[i], name, 0) == 0)
            return pass_if_set(reach, arena_string(pool, span_of(name)), pool, names);
    return true;
}

bool toolchains_add_variable_names(const plan *reach, arena *pool, name_list *names)
{
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(managers); i++)
        ok = pass_if_set(reach, managers[i].variable, pool, names);
    for (size_t i = 0; ok && i < COUNT_OF(toolchain_homes); i++)
        ok = !names_what_is_shown(reach, toolchain_homes[i]) ||
             pass_if_set(reach, toolchain_homes[i], pool, names);
    for (char *const *each = reach->zones->environment; ok && each && *each; each++)
        ok = pass_if_choosing(reach, *each, pool, names);
    return ok;
}

/* True if only XDG_DATA_HOME says where mise's folder is. That variable is not passed in, since the
 * box has a home of its own. */
static bool is_mise_moved_unseen(const sandbox *zones)
{
    const char *data = sandbox_variable(zones, "XDG_DATA_HOME");
    return data && access(path_join(data, "mise").text, F_OK) == 0 &&
           !sandbox_variable(zones, MISE_VARIABLE) &&
           access(path_join(zones->home, MISE_USUAL_FOLDER).text, F_OK) != 0;
}

bool toolchains_find_cautions(const plan *reach, arena *pool, name_list *cautions)
{
    bool is_full = reach->zones->mode == MODE_FULL;
    bool has_chromium = access("/usr/bin/chromium", X_OK) == 0;
    const struct {
        bool applies;
        const char *caution;
    } known[] = {
        {has_chromium,
         "Chromium cannot start its own sandbox in the box, so it needs --no-sandbox"},
        {has_chromium && !is_full && !plan_shows(reach, CHROMIUM_FLAGS) &&
             access(CHROMIUM_FLAGS, F_OK) == 0,
         "Debian's chromium needs runtime = [\"" CHROMIUM_FLAGS "\"] in this mode"},
        {!is_full, "a tool that ignores TMPDIR fails: give Java -Djava.io.tmpdir=$TMPDIR, and use "
                   "threads in place of Python's multiprocessing, which needs /dev/shm"},
        {is_mise_moved_unseen(reach->zones),
         "the box does not follow XDG_DATA_HOME to mise's folder; name that in " MISE_VARIABLE},
    };
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(known); i++)
        ok = !known[i].applies || names_add(cautions, pool, known[i].caution);
    return ok;
}
