#include "box/zones/git.h"

#include "base/memory.h"
#include "base/stack.h"
#include "box/zones/git_named.h"
#include "box/zones/obeyed.h"
#include "box/zones/runtime.h"
#include "box/zones/view.h"
#include "box/zones/walk.h"

#include <unistd.h>

/* The control files of a git folder, beside its hooks. A rebase's list of steps is not here, since
 * git must rewrite it to go on with that rebase. */
static const struct {
    const char *name, *why;
} controls[] = {
    {"config", GIT_SETTINGS},
    {"config.worktree", GIT_SETTINGS},
    {"commondir", "Tells git where the repository is (read-only)"},
    {"gitdir", "Tells git where the worktree is (read-only)"},
    {"objects/info/alternates", "Tells git where more objects are (read-only)"},
};

/* The hooks folder is frozen even if it is absent. It is then made before a run, and inside a git
 * folder it troubles no `git add`. */
OWN_FRAME static void freeze_controls(plan *reach, const char *git_folder)
{
    path_text control;
    if (obeyed_resolve(reach, git_folder, "hooks", GIT_CONTROL, &control)) {
        plan_add(reach, ENTRY_FROZEN, control.text, GIT_CONTROL);
        obeyed_freeze_link_targets(reach, control.text, GIT_CONTROL);
    }
    for (size_t i = 0; i < COUNT_OF(controls); i++)
        if (obeyed_resolve(reach, git_folder, controls[i].name, controls[i].why, &control) &&
            access(control.text, F_OK) == 0)
            plan_add(reach, ENTRY_FROZEN, control.text, controls[i].why);
}

static bool freeze_if_git_folder(void *context, const char *path, found_kind kind)
{
    if (kind == FOUND_OPAQUE)
        plan_add(context, ENTRY_FROZEN, path, GIT_CONTROL);
    if (kind != FOUND_FOLDER || !git_is_folder(path))
        return true;
    git_freeze_folder(context, path);
    return false;
}

OWN_FRAME static path_text *join_on_heap(const char *folder, const char *name)
{
    path_text *joined = memory_alloc(sizeof *joined);
    if (joined)
        *joined = path_join(folder, name);
    return joined;
}

/* Git folders can lie inside one another hundreds deep, so no path is kept on the stack. */
static void freeze_git_folders_in(plan *reach, const char *git_folder, const char *name)
{
    path_text *path = join_on_heap(git_folder, name);
    if (path)
        walk_folder_at(path, freeze_if_git_folder, reach);
    reach->failed |= !path;
    memory_free(path);
}

void git_freeze_folder(plan *reach, const char *git_folder)
{
    freeze_controls(reach, git_folder);
    freeze_git_folders_in(reach, git_folder, "modules");
    freeze_git_folders_in(reach, git_folder, "worktrees");
}

static void freeze_if_writable(plan *reach, const char *git_folder)
{
    if (plan_covering(reach, ENTRY_WRITE, git_folder) && !view_covers(reach, git_folder) &&
        git_is_folder(git_folder))
        git_freeze_folder(reach, git_folder);
}

static void freeze_repository_at(plan *reach, const char *top)
{
    path_text found;
    path_text written;
    if (view_covers(reach, top) || !obeyed_resolve(reach, top, ".git", GIT_CONTROL, &found))
        return;
    if (git_read_pointer(found.text, &written)) {
        plan_add(reach, ENTRY_FROZEN, found.text, GIT_CONTROL);
        if (!obeyed_resolve(reach, top, written.text, GIT_CONTROL, &found))
            return;
    }
    freeze_if_writable(reach, found.text);
}

/* Freezes the control files of a grant that is a git folder itself, bare or not. A file named HEAD
 * is not enough to tell, since other folders may well have one. */
static void freeze_if_granted_git_folder(plan *reach, const char *grant)
{
    bool is_shut = access(grant, X_OK) != 0;
    if (is_shut || git_looks_like_config(path_join(grant, "config").text) ||
        access(path_join(grant, "commondir").text, F_OK) == 0)
        freeze_if_writable(reach, grant);
}

/* A grant may also reach a repository above the project, or the main one of a worktree. */
static void freeze_repositories_around(plan *reach, const char *folder)
{
    git_repository repository;
    for (path_text above = path_copy(folder);
         strlen(above.text) > 1 && git_repository_around(above.text, &repository);
         above = path_parent(repository.top.text)) {
        freeze_repository_at(reach, repository.top.text);
        if (strcmp(repository.common.text, repository.own.text) != 0)
            freeze_if_writable(reach, repository.common.text);
    }
}

/* Freezes the control files that lie elsewhere than in a `.git` at the top of a grant. */
static void freeze_beyond_tops(plan *reach)
{
    const agent_settings *agent = reach->agent;
    name_list named = {0};
    freeze_if_granted_git_folder(reach, agent->territory);
    for (size_t i = 0; i < agent->write_access.count; i++)
        freeze_if_granted_git_folder(reach, agent->write_access.each[i]);
    if (agent->write_access.count)
        freeze_repositories_around(reach, agent->territory);
    git_list_named_paths(reach, &named);
    for (size_t i = 0; i < named.count; i++)
        obeyed_freeze(reach, named.each[i], GIT_CONTROL);
}

static void show_repository_of_worktree(plan *reach, const char *top)
{
    git_repository repository;
    if (git_repository_at(top, &repository) &&
        git_repository_is_true_worktree(reach->zones, &repository))
        runtime_add(reach, repository.common.text, "The repository of this worktree");
}

void git_add_to_plan(plan *reach)
{
    const agent_settings *agent = reach->agent;
    freeze_repository_at(reach, agent->territory);
    for (size_t i = 0; i < agent->write_access.count; i++)
        freeze_repository_at(reach, agent->write_access.each[i]);
    /* write_access may name the project's `.git` itself. */
    if (strcmp(reach->zones->project_root, agent->territory) != 0)
        freeze_repository_at(reach, reach->zones->project_root);
    size_t first_beyond = plan_count(reach);
    freeze_beyond_tops(reach);
    obeyed_waive_locks(reach, first_beyond);
    if (!agent->reads_only_listed && !reach->view) {
        show_repository_of_worktree(reach, reach->zones->project_root);
        show_repository_of_worktree(reach, agent->territory);
    }
}
