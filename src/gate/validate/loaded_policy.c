#include "gate/validate/loaded_policy.h"

#include "base/suggest.h"
#include "base/system/file.h"
#include "gate/validate/bundled.h"
#include "gate/validate/today.h"

static bool is_bundled(const char *path)
{
    return span_starts_with(span_of(path), SPAN(BUNDLED_PREFIX));
}

static input bundled_input(input_role role, const char *path)
{
    suggestion hint = {.typed = span_of(path + strlen(BUNDLED_PREFIX))};
    for (const bundled_policy *bundled = bundled_policies; bundled->name; bundled++) {
        if (span_is(hint.typed, bundled->name))
            return input_from_bytes(role, span_of(path),
                                    (span){(const char *)bundled->bytes, bundled->length});
        suggestion_offer(&hint, span_of(bundled->name));
    }
    fault cause;
    fault_set(&cause, "no bundled policy has this name%s", suggestion_or_choices(&hint).text);
    return input_unreadable(role, span_of(path), span_of(cause.message));
}

/* It is easy to leave the prefix out, and the cause alone would not tell of it. */
static input with_prefix_hint(input file, const char *name)
{
    const bundled_policy *bundled = bundled_policies;
    while (bundled->name && strcmp(bundled->name, name) != 0)
        bundled++;
    if (!file.unreadable || !bundled->name || strcmp(file.unreadable, OUT_OF_MEMORY) == 0)
        return file;
    fault cause;
    fault_set(&cause, "%s (did you mean '" BUNDLED_PREFIX "%s'?)", file.unreadable, name);
    input hinted = input_unreadable(file.role, span_of(file.path), span_of(cause.message));
    input_free(&file);
    return hinted;
}

input policy_input(const char *path)
{
    return is_bundled(path) ? bundled_input(ROLE_POLICY, path)
                            : with_prefix_hint(input_from_file(ROLE_POLICY, path), path);
}

input loaded_policy_read_beside(const loaded_policy *loaded, input_role role, const char *name)
{
    if (role == ROLE_PARENT && is_bundled(name))
        return bundled_input(role, name);
    buffer path = {0};
    if (name[0] != '/')
        buffer_add(&path, span_between(loaded->source.path, file_base_name(loaded->source.path)));
    /* Here these are plain names, and mean neither standard input nor a bundled policy. */
    if (path.length == 0 && (strcmp(name, "-") == 0 || is_bundled(name)))
        buffer_add_string(&path, "./");
    buffer_add_string(&path, name);
    input file = path.failed ? input_unreadable(role, span_of(name), SPAN(OUT_OF_MEMORY))
                             : input_from_file(role, buffer_string(&path));
    buffer_free(&path);
    return role == ROLE_PARENT ? with_prefix_hint(file, name) : file;
}

static input fetch_from_disk(void *loaded, input_role role, const char *name)
{
    return loaded_policy_read_beside(loaded, role, name);
}

bool loaded_policy_start(loaded_policy *loaded, input source, const registry *known)
{
    attachment_set files = {.fetch = fetch_from_disk, .context = loaded};
    return loaded_policy_start_with(loaded, source, files, known);
}

bool loaded_policy_start_with(loaded_policy *loaded, input source, attachment_set files,
                              const registry *known)
{
    *loaded = (loaded_policy){.source = source, .files = files, .plugins = known->plugins};
    loaded->is_valid = policy_compile(&loaded->source, &loaded->files, known, &loaded->pool,
                                      &loaded->rules, &loaded->error);
    return loaded->is_valid;
}

static bool list_file(const input *file, name_list *paths, arena *pool)
{
    return is_bundled(file->path) || strcmp(file->path, "-") == 0 ||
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
