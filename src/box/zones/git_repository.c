#include "box/zones/git_repository.h"

#include "base/stack.h"

#include <errno.h>
#include <unistd.h>

OWN_FRAME static bool may_hold(const char *folder, const char *name)
{
    return access(path_join(folder, name).text, F_OK) == 0 || errno == EACCES;
}

/* A folder with no HEAD counts too, since an agent can take HEAD away for a run, but not the frozen
 * config and hooks. */
bool git_is_folder(const char *path)
{
    return may_hold(path, "HEAD") || (may_hold(path, "config") && may_hold(path, "hooks"));
}

bool git_looks_like_config(const char *path)
{
    enum { ENOUGH = 1 << 16 };
    static const char *const sections[] = {"[core", "[include", "[alias", "[filter", "[diff"};
    buffer start = {0};
    bool found = false;
    if (path_read_start(path, ENOUGH, &start))
        for (size_t i = 0; i < COUNT_OF(sections); i++)
            found |= strcasestr(buffer_string(&start), sections[i]) != NULL;
    found |= start.failed;
    buffer_free(&start);
    return found;
}

bool git_read_pointer(const char *file, path_text *written)
{
    path_text line = path_read_line(file);
    const span prefix = SPAN("gitdir: ");
    if (!span_starts_with(span_of(line.text), prefix))
        return false;
    *written = path_copy(line.text + prefix.length);
    return true;
}

static bool resolve_path_in(const char *folder, const char *name, path_text *resolved)
{
    fault ignored;
    return path_resolve(folder, path_read_line(path_join(folder, name).text).text, NULL, resolved,
                        &ignored);
}

bool git_repository_at(const char *top, git_repository *found)
{
    path_text written;
    fault ignored;
    if (!may_hold(top, ".git") || !path_resolve(top, ".git", NULL, &found->own, &ignored) ||
        (git_read_pointer(found->own.text, &written) &&
         !path_resolve(top, written.text, NULL, &found->own, &ignored)))
        return false;
    found->top = path_copy(top);
    if (!resolve_path_in(found->own.text, "commondir", &found->common))
        found->common = found->own;
    return git_is_folder(found->common.text);
}

bool git_repository_around(const char *folder, git_repository *found)
{
    for (path_text top = path_copy(folder);; top = path_parent(top.text)) {
        if (git_repository_at(top.text, found))
            return true;
        if (strlen(top.text) <= 1)
            return false;
    }
}

bool git_repository_is_true_worktree(const sandbox *zones, const git_repository *repository)
{
    const char *own = repository->own.text;
    path_text pointer;
    return strcmp(own, repository->common.text) != 0 &&
           path_is_within(own, repository->common.text) && !sandbox_is_agents_ground(zones, own) &&
           resolve_path_in(own, "gitdir", &pointer) &&
           strcmp(pointer.text, path_join(repository->top.text, ".git").text) == 0;
}
