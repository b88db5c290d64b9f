#include "hook/install.h"

#include "base/system/file.h"
#include "base/system/staged_file.h"
#include "base/text.h"
#include "formats/json_reader.h"
#include "formats/json_writer.h"
#include "hook/cautions.h"
#include "run/config.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    buffer source;
    value root;
    mode_t mode;
} settings_file;

static bool read_settings(const char *path, arena *pool, settings_file *file, fault *error)
{
    struct stat status = {.st_mode = 0644};
    bool exists = stat(path, &status) == 0;
    file->mode = status.st_mode & 0777;
    if (exists ? !S_ISREG(status.st_mode) : errno != ENOENT)
        return exists ? fault_set(error, "it is not a regular file")
                      : fault_from_errno(error, "cannot read it");
    file_result result =
        exists ? file_read_all(path, LIMIT_POLICY_BYTES, &file->source) : FILE_READ;
    if (result == FILE_TOO_LARGE)
        return fault_set(error, "it is larger than the limit of %d MiB", LIMIT_POLICY_BYTES >> 20);
    if (result == FILE_UNREADABLE)
        return fault_from_errno(error, "cannot read it");
    buffer_string(&file->source);
    span source =
        text_is_blank(buffer_span(&file->source)) ? SPAN("{}") : buffer_span(&file->source);
    return json_read(source, LIMIT_DEPTH, pool, &file->root, error) ||
           fault_add_context(error, "only plain JSON, with no comments, can be merged");
}

static bool write_settings(const char *path, const value *root, mode_t mode, fault *error)
{
    path_text folder = path_parent(path);
    if (!file_make_folders(folder.text, error))
        return false;
    staged_file file;
    bool ok = staged_file_open(&file, span_of(folder.text), error);
    if (ok) {
        output out = {.descriptor = file.descriptor};
        json_write_indented(&out, root);
        buffer_add_byte(&out.pending, '\n');
        ok = (output_flush(&out) && fchmod(file.descriptor, mode) == 0) ||
             fault_set(error, "%s", errno_text(errno));
        output_free(&out);
    }
    ok = ok && staged_file_sync(&file, error) && staged_file_commit(&file, path, error);
    staged_file_close(&file);
    return ok || fault_add_context(error, "cannot write it");
}

static bool merge_into(const hook_entry *entry, arena *pool, installation *done, fault *error)
{
    settings_file file = {0};
    buffer before = {0};
    buffer after = {0};
    value merged;
    bool ok = read_settings(done->file.text, pool, &file, error) &&
              settings_add_merged(&after, &file.root, entry, error);
    if (ok)
        json_add_value(&before, &file.root);
    done->was_changed = ok && !span_equals(buffer_span(&before), buffer_span(&after));
    if (done->was_changed)
        ok = json_read(span_of(buffer_string(&after)), LIMIT_DEPTH, pool, &merged, error) &&
             write_settings(done->file.text, &merged, file.mode, error);
    buffer_free(&file.source);
    buffer_free(&before);
    buffer_free(&after);
    return ok;
}

/* Makes the configuration's path absolute. Only its folder is resolved: if the file is a link, the
 * project's root is beside the link, not beside its target. */
static bool find_config(const sandbox *zones, path_text *config, fault *error)
{
    const char *name = file_base_name(zones->config_path);
    path_text current;
    path_text folder;
    if (!config_current_folder(&current, error))
        return false;
    path_text written =
        path_join(zones->config_path[0] == '/' ? "/" : current.text, zones->config_path);
    if (!path_resolve("/", path_parent(written.text).text, NULL, &folder, error))
        return false;
    *config = path_join(folder.text, name);
    return true;
}

static bool check_is_text(const char *path, fault *error)
{
    return text_valid_length(span_of(path)) == strlen(path) ||
           fault_set(error, "JSON cannot hold the path %s, which is not UTF-8",
                     text_quote(span_of(path)).text);
}

/* Resolves the path of the settings. It refuses a link that an agent may have put there to have
 * another file written. */
static bool locate_settings(sandbox *zones, const hook_client *client, path_text *file,
                            fault *error)
{
    const char *resolved;
    *file = path_join(path_join(zones->project_root, client->folder).text, client->settings);
    if (!sandbox_resolve(zones, "/", file->text, &zones->links, &zones->pool, &resolved, error))
        return false;
    *file = path_join("/", resolved + 1);
    return true;
}

bool hook_install(sandbox *zones, hook_entry entry, installation *done, fault *error)
{
    *done = (installation){0};
    path_text config;
    entry.config = config.text;
    const agent_settings *agent = sandbox_find_agent(zones, entry.agent_name, error);
    if (!agent)
        return false;
    entry.attempts = agent->attempts;
    return find_config(zones, &config, error) && check_is_text(entry.program, error) &&
           check_is_text(config.text, error) &&
           locate_settings(zones, entry.client, &done->file, error) &&
           merge_into(&entry, &zones->pool, done, error) &&
           (hook_find_cautions(zones, agent, &zones->pool, &done->cautions) ||
            fault_out_of_memory(error));
}
