#include "gate/validate/loaded_policy.h"

#include "base/system/file.h"
#include "gate/validate/bundled.h"
#include "gate/validate/today.h"

static input bundled_input(input_role role, const char *path)
{
    edition chosen;
    fault cause;
    return edition_named(path, &chosen, &cause)
               ? input_from_bytes(role, span_of(path), edition_text(chosen))
               : input_unreadable(role, span_of(path), span_of(cause.message));
}

/* If a policy file cannot be read and a bundled policy has its name, this adds a hint to the error,
 * since it is easy to leave out `builtin:`. */
static input with_prefix_hint(input file, const char *name)
{
    if (!file.unreadable || !bundled_named((span){name, strcspn(name, "@")}) ||
        strcmp(file.unreadable, OUT_OF_MEMORY) == 0)
        return file;
    fault cause;
    fault_set(&cause, "%s (did you mean '" BUNDLED_PREFIX "%s'?)", file.unreadable, name);
    input hinted = input_unreadable(file.role, span_of(file.path), span_of(cause.message));
    input_free(&file);
    return hinted;
}

static input take_as(const file_shelf *shelf, input_role role, const char *name, const char *path)
{
    span bytes = shelf ? shelf->find(shelf, name) : (span){0};
    bool is_policy = role == ROLE_POLICY || role == ROLE_PARENT;
    if (bytes.bytes)
        return input_from_bytes(role, span_of(path), bytes);
    if (is_policy && path_is_bundled(name))
        return bundled_input(role, name);
    if (shelf)
        return input_unreadable(role, span_of(path), SPAN("it is not among the files given"));
    input file = input_from_file(role, path);
    return is_policy ? with_prefix_hint(file, name) : file;
}

input shelf_take(const file_shelf *shelf, input_role role, const char *name)
{
    return take_as(shelf, role, name, name);
}

input policy_input(const char *path)
{
    return shelf_take(NULL, ROLE_POLICY, path);
}

input loaded_policy_read_beside(const loaded_policy *loaded, input_role role, const char *name)
{
    if (role == ROLE_PARENT && path_is_bundled(name))
        return shelf_take(loaded->shelf, role, name);
    buffer path = {0};
    if (name[0] != '/')
        buffer_add(&path, span_between(loaded->source.path, file_base_name(loaded->source.path)));
    /* A file that the policy names is never standard input, and only a parent can be bundled. */
    if (path.length == 0 && (strcmp(name, "-") == 0 || path_is_bundled(name)))
        buffer_add_string(&path, "./");
    buffer_add_string(&path, name);
    input file = path.failed ? input_unreadable(role, span_of(name), SPAN(OUT_OF_MEMORY))
                             : take_as(loaded->shelf, role, name, buffer_string(&path));
    buffer_free(&path);
    return file;
}

static input fetch_beside(void *loaded, input_role role, const char *name)
{
    return loaded_policy_read_beside(loaded, role, name);
}

static bool compile(loaded_policy *loaded, const registry *known)
{
    loaded->plugins = known->plugins;
    loaded->is_valid = policy_compile(&loaded->source, &loaded->files, known, &loaded->pool,
                                      &loaded->rules, &loaded->error);
    loaded->shelf = NULL;
    return loaded->is_valid;
}

bool loaded_policy_start(loaded_policy *loaded, input source, const registry *known)
{
    return loaded_policy_start_from(loaded, source, NULL, known);
}

bool loaded_policy_start_from(loaded_policy *loaded, input source, const file_shelf *shelf,
                              const registry *known)
{
    attachment_set files = {.fetch = fetch_beside, .context = loaded};
    *loaded = (loaded_policy){.source = source, .files = files, .shelf = shelf};
    return compile(loaded, known);
}

bool loaded_policy_start_with(loaded_policy *loaded, input source, attachment_set files,
                              const registry *known)
{
    *loaded = (loaded_policy){.source = source, .files = files};
    return compile(loaded, known);
}

static bool list_file(const input *file, name_list *paths, arena *pool)
{
    return path_is_bundled(file->path) || strcmp(file->path, "-") == 0 ||
           names_add(paths, pool, file->path);
}

bool loaded_policy_list_files(const loaded_policy *loaded, name_list *paths, arena *pool)
{
    bool ok = list_file(&loaded->source, paths, pool);
    for (const attachment *file = loaded->files.first; ok && file; file = file->next)
        ok = list_file(&file->source, paths, pool);
    return ok;
}

moment loaded_policy_settle_date(const loaded_policy *loaded, moment given)
{
    if (given.is_valid || !loaded->is_valid)
        return given;
    return loaded->rules.is_as_of_today ? moment_today() : loaded->rules.as_of;
}

void loaded_policy_free(loaded_policy *loaded)
{
    input_free(&loaded->source);
    attachments_free(&loaded->files);
    arena_free(&loaded->pool);
}
