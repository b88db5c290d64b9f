#include "box/zones/installs.h"

#include "base/system/file.h"
#include "box/zones/credentials.h"
#include "box/zones/runtime.h"
#include "box/zones/walk.h"

#include <fnmatch.h>
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

static const install_layout whole = {0};

/* The toolchains that people unpack from an archive. Each is known by its `mark`, a file that only
 * it has. They are also unpacked into a folder of many uses, such as ~/.local, so only the `parts`
 * that the toolchain needs are shown. */
static const struct {
    const char *mark, *parts;
} unpacked[] = {
    {"pkg/tool", "bin lib pkg src VERSION go.env"},
    {"lib/jvm.cfg", "bin conf include jmods lib release"},
    {"jre/lib", "bin include jre lib release"},
    {"bin/m2.conf", "bin boot conf lib"},
    {"lib/gradle-launcher-*", "bin lib"},
    {"include/node", "bin include lib"},
    {"lib/python3*/os.py", "bin include lib"},
    {"lib/ruby", "bin include lib"},
    {"lib/rustlib", "bin lib libexec"},
    {"lib/gcc", "bin include lib lib64 libexec"},
    {"lib/clang", "bin include lib libexec"},
};

typedef struct {
    plan *reach;
    const char *root; /* resolved */
    install_layout layout;
    name_list credentials;
} install;

static bool take_pattern(const char **patterns, path_text *pattern)
{
    if (!*patterns || !**patterns)
        return false;
    size_t length = strcspn(*patterns, " ");
    snprintf(pattern->text, sizeof pattern->text, "%.*s", (int)length, *patterns);
    *patterns += length + ((*patterns)[length] == ' ');
    return true;
}

static bool matches_any(const char *patterns, const char *name)
{
    for (path_text pattern; take_pattern(&patterns, &pattern);)
        if (fnmatch(pattern.text, name, FNM_PATHNAME) == 0)
            return true;
    return false;
}

/* Asking for a name is quicker than listing the folder. */
static bool may_hold(const char *folder, const char *step)
{
    return strchr(step, '*') || access(path_join(folder, step).text, F_OK) == 0;
}

/* True if one of the patterns could match something beneath `folder`, which they call `name`. */
static bool leads_to_any(const char *patterns, const char *name, const char *folder)
{
    for (path_text pattern; take_pattern(&patterns, &pattern);)
        for (char *slash = strrchr(pattern.text, '/'); slash; slash = strrchr(pattern.text, '/')) {
            *slash = '\0';
            if (fnmatch(pattern.text, name, FNM_PATHNAME) == 0 && may_hold(folder, slash + 1))
                return true;
        }
    return false;
}

/* Looks for credentials in each version's folder, and notes its bin as a place for blocked
 * programs. What pip or npm installed has a shim on PATH, and the program itself in that bin. */
static bool examine_if_version(void *context, const char *path, found_kind kind)
{
    install *self = context;
    if (kind != FOUND_FOLDER)
        return false;
    const char *name = path + strlen(self->root) + 1;
    if (matches_any(self->layout.versions, name)) {
        credentials_find(self->reach, path, &self->credentials);
        if (self->reach->zones->block.count)
            plan_remember(self->reach, &self->reach->program_folders, path_join(path, "bin").text);
    }
    return leads_to_any(self->layout.versions, name, path);
}

static bool leads_to_credentials(const install *self, const char *path)
{
    for (size_t i = 0; i < self->credentials.count; i++)
        if (path_is_within(self->credentials.each[i], path))
            return true;
    return false;
}

static bool add_unless_secret(void *context, const char *path, found_kind kind)
{
    const install *self = context;
    if (leads_to_credentials(self, path))
        return !names_have(&self->credentials, path);
    if (kind == FOUND_FILE || kind == FOUND_FOLDER)
        runtime_add(self->reach, path, "Toolchain");
    return false;
}

/* Adds `path` to the runtime. Mode landlock can hide nothing inside what it grants, so there each
 * neighbour of a credential file is granted by itself. */
static void show(install *self, const char *path)
{
    if (self->reach->zones->mode == MODE_FULL || !leads_to_credentials(self, path))
        runtime_add(self->reach, path, "Toolchain");
    else if (!names_have(&self->credentials, path))
        walk_folder(path, add_unless_secret, self);
}

static bool show_if_part(void *context, const char *path, found_kind kind)
{
    install *self = context;
    if (kind != FOUND_OPAQUE && matches_any(self->layout.parts, file_base_name(path)))
        show(self, path);
    return false;
}

const char *install_add(plan *reach, const char *path, install_layout layout)
{
    install self = {reach, runtime_resolve(reach, path), .layout = layout};
    if (!self.root)
        return NULL;
    /* An install that lies in the system's folders, or that the user named, is shown as it is. One
     * that vetbox only found in the home keeps its masks wherever the mode has any. */
    bool keeps_masks = path[0] == '~' && reach->zones->mode == MODE_FULL;
    bool is_settled = !keeps_masks && plan_covering(reach, ENTRY_RUNTIME, self.root);
    credentials_find(reach, self.root, &self.credentials);
    if (layout.versions)
        walk_folder(self.root, examine_if_version, &self);
    if (is_settled)
        return self.root;
    if (layout.parts)
        walk_folder(self.root, show_if_part, &self);
    else
        show(&self, self.root);
    for (size_t i = 0; i < self.credentials.count; i++)
        plan_add(reach, ENTRY_HIDDEN, self.credentials.each[i], "May hold credentials");
    return self.root;
}

/* The `home` of a virtual environment is the folder of the Python that it was made from. */
static void add_base_of_environment(plan *reach, buffer *settings)
{
    for (const char *line = buffer_string(settings); *line; line += strspn(line, "\r\n")) {
        size_t length = strcspn(line, "\r\n");
        path_text home;
        if (strncmp(line, "home = ", 7) == 0 && length < sizeof home.text) {
            snprintf(home.text, sizeof home.text, "%.*s", (int)length - 7, line + 7);
            if (!install_add(reach, path_parent(home.text).text, whole))
                runtime_add(reach, home.text, "Toolchain");
        }
        line += length;
    }
}

static bool has(const char *root, const char *pattern)
{
    path_text path = path_join(root, pattern);
    if (!strchr(pattern, '*'))
        return access(path.text, F_OK) == 0;
    glob_t found = {0};
    bool is_found = glob(path.text, GLOB_NOSORT, NULL, &found) == 0;
    globfree(&found);
    return is_found;
}

static void add_if_unpacked(plan *reach, const char *root)
{
    if (plan_shows(reach, root) || !has(root, "lib"))
        return;
    for (size_t i = 0; i < COUNT_OF(unpacked); i++)
        if (has(root, unpacked[i].mark))
            install_add(reach, root, (install_layout){.parts = unpacked[i].parts});
}

void install_add_above(plan *reach, const char *folder)
{
    path_text root = path_parent(folder);
    buffer settings = {0};
    if (path_read_start(path_join(root.text, "pyvenv.cfg").text, 16384, &settings)) {
        if (install_add(reach, root.text, whole))
            add_base_of_environment(reach, &settings);
    } else if (has(root.text, "conda-meta")) {
        install_add(reach, root.text, whole);
    } else if (strcmp(file_base_name(folder), "bin") == 0) {
        add_if_unpacked(reach, root.text);
    }
    reach->failed |= settings.failed;
    buffer_free(&settings);
}
