#include "run/change/boxed_git.h"

#include "base/system/file.h"
#include "base/system/folder.h"

#include <unistd.h>

/* Runs update-index with `flag` on the files of the base that have exactly this standing. */
static bool mark_files(const workspace *space, git_setting git, file_standing standing,
                       const char *flag, fault *error)
{
    const tracked_files *base = &space->base;
    buffer paths = {0};
    for (const tracked_file *file = base->each; file < base->each + base->count; file++)
        if (file->standing == standing)
            buffer_add(&paths, (span){file->path, strlen(file->path) + 1});
    bool ok = (!paths.failed || fault_out_of_memory(error)) &&
              (!paths.length || git_run(git, GIT_WORDS("update-index", flag, "-z", "--stdin"),
                                        buffer_span(&paths), NULL, error));
    buffer_free(&paths);
    return ok;
}

/* Objects that the user's repository borrows in turn lie where the box cannot reach. */
static bool may_have_history(const workspace *space)
{
    const plan *reach = space->reach;
    const repository *users = &space->users;
    for (size_t i = 0; i < space->base.count; i++)
        if (space->base.each[i].standing == FILE_UNSEEN)
            return false;
    return tracked_standing_of(reach, path_join(users->top, ".git").text) != FILE_UNSEEN &&
           access(path_join(users->common_folder, "objects/info/alternates").text, F_OK) != 0;
}

static bool make_lone_commit(workspace *space, git_setting git, git_template *model, fault *error)
{
    const char *tree;
    path_text packs = path_join(model->objects, "pack");
    if (!mark_files(space, git, FILE_UNSEEN, "--force-remove", error) ||
        !git_line(git, GIT_WORDS("write-tree"), false, &space->pool, &tree, error) ||
        !git_line(git,
                  GIT_WORDS("-c", "user.name=vetbox", "-c", "user.email=vetbox@localhost",
                            "commit-tree", "-m", "The base", tree),
                  false, &space->pool, &model->commit, error))
        return false;
    const char *wanted = arena_printf(&space->pool, "%s\n", model->commit);
    return (wanted || fault_out_of_memory(error)) && file_make_folders(packs.text, error) &&
           git_run(git,
                   GIT_WORDS("pack-objects", "--quiet", "--revs", "--window=0",
                             path_join(packs.text, "pack").text),
                   span_of(wanted), NULL, error);
}

/* Files outside the territory are marked as not git's to write, since they are read-only, and
 * `git reset --hard` would fail on them. */
bool boxed_git_prepare(workspace *space, git_template *model, fault *error)
{
    git_setting git;
    if (!workspace_fork_index(space, "boxed.index", &git, error))
        return false;
    *model = (git_template){space->users.base, .index = git.index,
                            .has_history = may_have_history(space)};
    model->objects = model->has_history
                         ? arena_printf(&space->pool, "%s/objects", space->users.common_folder)
                         : workspace_path(space, "lone");
    path_text resolved;
    if (!model->objects)
        return fault_out_of_memory(error);
    if (!path_resolve("/", model->objects, NULL, &resolved, error))
        return false;
    model->objects = arena_string(&space->pool, span_of(resolved.text));
    return (model->objects || fault_out_of_memory(error)) &&
           (model->has_history || make_lone_commit(space, git, model, error)) &&
           mark_files(space, git, FILE_SHOWN, "--skip-worktree", error);
}

static bool add_history(const repository *users, const char *folder, fault *error)
{
    path_text shallow = path_join(users->common_folder, "shallow");
    return folder_put_file(path_join(folder, "packed-refs").text, buffer_span(&users->refs),
                           error) &&
           (access(shallow.text, F_OK) != 0 ||
            folder_copy_file(shallow.text, path_join(folder, "shallow").text, error));
}

bool boxed_git_write(const workspace *space, const git_template *model, const char *folder,
                     fault *error)
{
    return workspace_write_git_folder(space, folder, model->commit, "../" BORROWED_OBJECTS,
                                      error) &&
           file_make_folders(path_join(folder, BORROWED_OBJECTS).text, error) &&
           file_make_folders(path_join(folder, "hooks").text, error) &&
           folder_copy_file(model->index, path_join(folder, "index").text, error) &&
           (!model->has_history || add_history(&space->users, folder, error));
}
