#include "run/change/boxed_git.h"

#include "base/system/file.h"
#include "base/system/folder.h"

#include <unistd.h>

static bool is_unseen(const workspace *space, const tracked_file *file)
{
    (void)space;
    return file->standing == FILE_UNSEEN;
}

static bool is_read_only(const workspace *space, const tracked_file *file)
{
    if (file->standing != FILE_IN_TERRITORY)
        return file->standing == FILE_SHOWN;
    return plan_covering(space->reach, ENTRY_FROZEN, path_join(space->users.top, file->path).text);
}

/* Runs update-index with `flag` on some files of the base. */
static bool mark_files(const workspace *space, git_setting git,
                       bool (*is_chosen)(const workspace *, const tracked_file *), const char *flag,
                       fault *error)
{
    const tracked_files *base = &space->base;
    arena pool = {0};
    name_list paths = {0};
    bool ok = true;
    for (const tracked_file *file = base->each; ok && file < base->each + base->count; file++)
        if (is_chosen(space, file))
            ok = names_add(&paths, &pool, file->path) || fault_out_of_memory(error);
    ok = ok && git_run_on(git, GIT_WORDS("update-index", flag, "-z", "--stdin"), &paths, error);
    arena_free(&pool);
    return ok;
}

/* True if the box may see every file of the base, and the user's git. The user's repository must
 * also hold its objects itself, since any that it borrows lie where the box cannot reach. */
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
    if (!mark_files(space, git, is_unseen, "--force-remove", error) ||
        !git_line(git, GIT_WORDS("write-tree"), false, &space->pool, &tree, error) ||
        !git_line(git, GIT_WORDS(GIT_AS_VETBOX, "commit-tree", "-m", "The base", tree), false,
                  &space->pool, &model->commit, error))
        return false;
    const char *wanted = arena_printf(&space->pool, "%s\n", model->commit);
    if (!wanted)
        return fault_out_of_memory(error);
    return file_make_folders(packs.text, error) &&
           git_run(git,
                   GIT_WORDS("pack-objects", "--quiet", "--revs", "--window=0",
                             path_join(packs.text, "pack").text),
                   span_of(wanted), NULL, error);
}

/* Read-only files are marked as not git's to write, or `git reset --hard` would fail on them. */
bool boxed_git_prepare(workspace *space, git_template *model, fault *error)
{
    git_setting git;
    if (!workspace_fork_index(space, "boxed.index", &git, error))
        return false;
    *model = (git_template){space->users.base, .index = git.index,
                            .has_history = may_have_history(space)};
    path_text place = model->has_history ? path_join(space->users.common_folder, "objects")
                                         : store_in_run(&space->store, "lone");
    path_text resolved;
    if (!path_resolve("/", place.text, NULL, &resolved, error))
        return false;
    model->objects = arena_string(&space->pool, span_of(resolved.text));
    return (model->objects || fault_out_of_memory(error)) &&
           (model->has_history || make_lone_commit(space, git, model, error)) &&
           mark_files(space, git, is_read_only, "--skip-worktree", error);
}

static bool add_history(const repository *users, const char *folder, fault *error)
{
    path_text shallow = path_join(users->common_folder, "shallow");
    return folder_put_file(path_join(folder, "packed-refs").text, buffer_span(&users->refs),
                           error) &&
           (access(shallow.text, F_OK) != 0 ||
            folder_copy_file(shallow.text, path_join(folder, "shallow").text, error));
}

static void add_rule_for(buffer *rules, const char *name)
{
    buffer_add_byte(rules, '/');
    for (; *name; name++) {
        buffer_add_string(rules, strchr("*?[\\ ", *name) ? "\\" : "");
        buffer_add(rules, (span){*name == '\n' ? "?" : name, 1});
    }
    buffer_add_byte(rules, '\n');
}

/* Has the box's git ignore all that the user's ignores. It may lack the user's rule for some
 * folder, and `git add` would then take that. */
static bool exclude_users_ignored(const workspace *space, const char *folder, fault *error)
{
    const name_list *ignored = &space->survey.ignored;
    buffer rules = {0};
    buffer_add(&rules, buffer_span(&space->excludes));
    for (size_t i = 0; i < ignored->count; i++)
        if (tracked_standing_of(space->reach, path_join(space->users.top, ignored->each[i]).text) !=
            FILE_UNSEEN)
            add_rule_for(&rules, ignored->each[i]);
    bool ok = (!rules.failed || fault_out_of_memory(error)) &&
              folder_put_file(path_join(folder, "info/exclude").text, buffer_span(&rules), error);
    buffer_free(&rules);
    return ok;
}

bool boxed_git_write(const workspace *space, const git_template *model, const char *folder,
                     fault *error)
{
    return workspace_write_git_folder(space, folder, model->commit, "../" BORROWED_OBJECTS,
                                      error) &&
           exclude_users_ignored(space, folder, error) &&
           file_make_folders(path_join(folder, BORROWED_OBJECTS).text, error) &&
           file_make_folders(path_join(folder, "hooks").text, error) &&
           folder_copy_file(model->index, path_join(folder, "index").text, error) &&
           (!model->has_history || add_history(&space->users, folder, error));
}
