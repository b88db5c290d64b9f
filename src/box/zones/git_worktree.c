#include "box/zones/git_worktree.h"

#include "base/system/file.h"
#include "box/zones/git.h"
#include "box/zones/git_files.h"
#include "box/zones/git_refs.h"
#include "box/zones/hidden.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define POINTER_TO_STAND_IN WORKTREE_LEDGER "/commondir"

static bool is_own_writable_folder(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           access(path, W_OK | X_OK) == 0;
}

/* True if anything in the repository at `path` is hidden, or all of it is frozen. A copy of its
 * branches would then show what was hidden, and a grant would undo what was frozen. */
static bool has_lock_on(const plan *reach, const char *path)
{
    for (size_t i = 0; i < plan_count(reach); i++)
        if (plan_at(reach, i)->kind == ENTRY_HIDDEN && paths_overlap(plan_at(reach, i)->path, path))
            return true;
    return plan_covering(reach, ENTRY_FROZEN, path) || hidden_matches(reach->zones, path);
}

static bool has_usual_head(const git_repository *repository)
{
    path_text head = path_read_line(path_join(repository->own.text, "HEAD").text);
    return git_branch_of_head(head.text) || git_id_from(span_of(head.text)).text[0];
}

/* Finds the territory's repository, if the territory is a linked worktree whose branch can be lent
 * to this box. */
static bool find_lendable(const plan *reach, git_repository *found)
{
    const char *common = found->common.text;
    return reach->zones->mode == MODE_FULL && !reach->view && !reach->agent->change &&
           git_repository_at(reach->agent->territory, found) &&
           git_repository_is_true_worktree(reach->zones, found) && plan_shows(reach, common) &&
           !has_lock_on(reach, common) &&
           !plan_covering(reach, ENTRY_HIDDEN, path_join(found->top.text, ".git").text) &&
           is_own_writable_folder(found->own.text) &&
           is_own_writable_folder(path_join(common, "objects").text) && has_usual_head(found);
}

static bool make_folder_in(int base, const char *name)
{
    SCOPED_DESCRIPTOR folder = git_open_folder(base, span_of(name), true);
    return folder >= 0;
}

/* An empty config.worktree changes nothing, and unlike an absent one it can be frozen. */
bool git_worktree_make_files(const plan *reach, fault *error)
{
    git_repository repository;
    if (!find_lendable(reach, &repository))
        return true;
    SCOPED_DESCRIPTOR own = git_open_folder(AT_FDCWD, span_of(repository.own.text), false);
    SCOPED_DESCRIPTOR common = git_open_folder(AT_FDCWD, span_of(repository.common.text), false);
    SCOPED_DESCRIPTOR settings = git_open_file(own, "config.worktree", O_RDONLY | O_CREAT);
    bool ok = settings >= 0 && make_folder_in(own, WORKTREE_STAND_IN) &&
              make_folder_in(own, WORKTREE_LEDGER) && make_folder_in(common, "objects/info") &&
              make_folder_in(common, "objects/pack") &&
              (strcmp(git_read_line(own, POINTER_TO_STAND_IN).text, WORKTREE_STAND_IN) == 0 ||
               git_replace_file(own, POINTER_TO_STAND_IN, SPAN(WORKTREE_STAND_IN "\n")));
    return ok || fault_set(error, "cannot prepare the worktree's files in %s", repository.own.text);
}

/* The packs are frozen because git in the box does not see every ref, so a repack there would drop
 * objects that are in use. */
void git_worktree_add_to_plan(plan *reach)
{
    git_repository repository;
    if (!find_lendable(reach, &repository))
        return;
    const char *own = repository.own.text;
    path_text objects = path_join(repository.common.text, "objects");
    plan_add(reach, ENTRY_WRITE, objects.text, "The objects of this worktree's repository");
    plan_add(reach, ENTRY_FROZEN, path_join(objects.text, "info").text, GIT_CONTROL);
    plan_add(reach, ENTRY_FROZEN, path_join(objects.text, "pack").text,
             "The history that all worktrees share (read-only)");
    plan_add(reach, ENTRY_WRITE, own, "The git folder of this worktree");
    plan_add(reach, ENTRY_PINNED, path_join(own, WORKTREE_STAND_IN).text, "A copy of the branches");
    plan_add(reach, ENTRY_FROZEN, path_join(own, WORKTREE_LEDGER).text,
             "Belongs to vetbox (read-only)");
    plan_add_from(reach, path_join(own, "commondir").text, path_join(own, POINTER_TO_STAND_IN).text,
                  "Leads git to a copy of the branches");
    git_freeze_folder(reach, own);
}

bool git_worktree_of_plan(const plan *reach, git_repository *found)
{
    for (size_t i = 0; i < plan_count(reach); i++)
        if (plan_at(reach, i)->source)
            return git_repository_at(reach->agent->territory, found) &&
                   path_is_within(plan_at(reach, i)->path, found->own.text);
    return false;
}
