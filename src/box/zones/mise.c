#include "box/zones/mise.h"

#include "base/limits.h"
#include "formats/json_writer.h"
#include "formats/toml_reader.h"

#include <unistd.h>

#define VERSION_FILES_SETTING "idiomatic_version_file_enable_tools"

/* The state of copying versions from several files. TOML allows each key once, so the first file to
 * name one decides. */
typedef struct {
    const sandbox *zones;
    arena pool;
    name_list tools; /* those that have their version already */
    bool has_version_files;
    buffer *out;
} copier;

/* A version may be a table, whose other options can hold an address with a password. */
static void add_version(buffer *out, const value *version)
{
    const value *text =
        value_is(version, VALUE_OBJECT) ? value_get(version, SPAN("version")) : version;
    json_add_safe_text(out, value_is(text, VALUE_TEXT) ? value_span(text) : SPAN("latest"));
}

/* JSON's way of writing text, and a list of it, is also TOML's. */
static void add_one_or_list(buffer *out, const value *given)
{
    bool is_list = value_is(given, VALUE_LIST);
    buffer_add_string(out, " = [");
    for (size_t i = 0; i < (is_list ? value_length(given) : 1); i++) {
        buffer_add_string(out, i ? ", " : "");
        add_version(out, is_list ? value_item(given, i) : given);
    }
    buffer_add_string(out, "]\n");
}

static void copy_versions(copier *self, const value *settings)
{
    const value *tools = value_get(settings, SPAN("tools"));
    for (size_t i = 0; value_is(tools, VALUE_OBJECT) && i < value_length(tools); i++) {
        span name = value_span(value_key_at(tools, i));
        if (names_have_span(&self->tools, name))
            continue;
        self->out->failed |= !names_add(&self->tools, &self->pool, arena_string(&self->pool, name));
        buffer_add_string(self->out, "tools.");
        json_add_safe_text(self->out, name);
        add_one_or_list(self->out, value_member_at(tools, i));
    }
    const value *enabled =
        value_get(value_get(settings, SPAN("settings")), SPAN(VERSION_FILES_SETTING));
    if (enabled && !self->has_version_files) {
        self->has_version_files = true;
        buffer_add_string(self->out, "settings." VERSION_FILES_SETTING);
        add_one_or_list(self->out, enabled);
    }
}

/* A file that is absent, or that mise could not read either, chooses nothing. */
static void copy_from(copier *self, const char *path)
{
    buffer source = {0};
    value settings;
    fault cause = {0};
    if (sandbox_read_file(self->zones, path, LIMIT_POLICY_BYTES, &source) &&
        toml_read(span_of(buffer_string(&source)), &self->pool, &settings, &cause))
        copy_versions(self, &settings);
    self->out->failed |= source.failed || cause.kind == FAULT_OUT_OF_MEMORY;
    buffer_free(&source);
}

static path_text find_users_settings(const sandbox *zones)
{
    const char *file = sandbox_variable(zones, "MISE_GLOBAL_CONFIG_FILE");
    const char *folder = sandbox_variable(zones, "MISE_CONFIG_DIR");
    const char *of_all_tools = sandbox_variable(zones, "XDG_CONFIG_HOME");
    if (file && file[0] == '/')
        return path_join("/", file + 1);
    return folder ? path_join(folder, "config.toml")
                  : path_join(of_all_tools ? of_all_tools : "~/.config", "mise/config.toml");
}

/* mise asks before it obeys a project's file, and keeps the answer in the caller's home. In the box
 * such a file can do no more than the agent can, so all are trusted. */
bool mise_add_settings(const sandbox *zones, buffer *out)
{
    if (!sandbox_variable(zones, MISE_VARIABLE) &&
        access(path_join(zones->home, MISE_USUAL_FOLDER).text, F_OK) != 0)
        return false;
    copier self = {zones, .out = out};
    buffer_add_string(out, "settings.trusted_config_paths = [\"/\"]\n");
    for (path_text folder = path_copy(zones->project_root); folder.text[1];) {
        folder = path_parent(folder.text);
        copy_from(&self, path_join(folder.text, "mise.toml").text);
        copy_from(&self, path_join(folder.text, ".mise.toml").text);
    }
    copy_from(&self, find_users_settings(zones).text);
    copy_from(&self, MISE_SYSTEM_SETTINGS);
    arena_free(&self.pool);
    return true;
}
