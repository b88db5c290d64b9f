#include "box/zones/warnings.h"

#include "box/zones/git_config.h"
#include "box/zones/git_ignore.h"
#include "box/zones/git_index.h"
#include "box/zones/git_worktree.h"
#include "box/zones/hidden.h"

#include <sys/stat.h>
#include <unistd.h>

static void warn(plan *reach, name_list *found, const char *path, const char *trouble)
{
    const char *warning = arena_printf(&reach->pool, "%s %s", path, trouble);
    reach->failed |= !warning;
    if (warning)
        plan_remember(reach, found, warning);
}

static bool can_read(const plan *reach, const char *path)
{
    return plan_shows(reach, path) && !hidden_covers(reach, path);
}

static bool can_write(const plan *reach, const char *path)
{
    return plan_lets_write(reach, path) && !hidden_covers(reach, path);
}

typedef struct {
    plan *reach;
    const char *top;
    name_list *found;
} tracked_search;

static bool warn_if_hidden(void *context, const char *name, bool is_skipped)
{
    const tracked_search *search = context;
    const plan_entry *hidden =
        plan_covering(search->reach, ENTRY_HIDDEN, path_join(search->top, name).text);
    if (hidden)
        warn(search->reach, search->found, hidden->path,
             "is hidden, but git tracks it, so `git show` can read it; hide .git too");
    return is_skipped;
}

static void find_tracked(plan *reach, const git_repository *repository, name_list *found)
{
    path_text path = path_join(repository->own.text, "index");
    buffer index = {0};
    tracked_search search = {reach, repository->top.text, found};
    if (can_read(reach, path.text) && path_read_start(path.text, LONGEST_GIT_INDEX, &index) &&
        !git_index_visit(buffer_span(&index), warn_if_hidden, &search, NULL))
        warn(reach, found, path.text,
             "is split or damaged, so vetbox cannot tell whether git tracks a hidden file");
    reach->failed |= index.failed;
    buffer_free(&index);
}

static void note_ignore_file(void *context, const git_config_item *item)
{
    *(bool *)context |= strcmp(item->name, "core.excludesfile") == 0;
}

/* Warns if the repository sets core.excludesFile. The box uses that setting to keep git off hidden
 * files, and the repository's own value wins. */
static void find_own_ignore_file(plan *reach, const git_repository *repository, name_list *found)
{
    bool is_set = false;
    buffer rules = {0};
    path_text config = path_join(repository->common.text, "config");
    git_config_read(&(git_config_reader){reach->zones, note_ignore_file, .context = &is_set},
                    config.text);
    git_ignore_add_hidden(reach, repository->top.text, &rules);
    if (is_set && rules.length)
        warn(reach, found, config.text,
             "sets core.excludesFile, so `git add -A` stops at a hidden file that you do not "
             "ignore");
    buffer_free(&rules);
}

/* Warns if the agent can write the settings of pre-commit or lefthook. The hook that such a tool
 * installs is frozen, but it runs whatever its settings name. */
static void find_hook_managers(plan *reach, const git_repository *repository, name_list *found)
{
    static const char *const settings[] = {".pre-commit-config.yaml", "lefthook.yml"};
    if (access(path_join(repository->common.text, "hooks/pre-commit").text, F_OK) != 0)
        return;
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        path_text file = path_join(repository->top.text, settings[i]);
        if (access(file.text, F_OK) == 0 && can_write(reach, file.text))
            warn(reach, found, file.text,
                 "can be written, and your hook runs what it names outside the box");
    }
}

static void find_landed_changes(plan *reach, const git_repository *repository, name_list *found)
{
    const sandbox *zones = reach->zones;
    if (!can_read(reach, path_join(repository->common.text, "objects").text))
        return;
    for (const agent_settings *other = zones->agents; other < zones->agents + zones->agent_count;
         other++)
        if (other->change && !can_read(reach, other->territory))
            warn(reach, found, other->territory,
                 "cannot be read, but its changes land on a branch that `git show` can read");
}

static void find_shared_objects(plan *reach, name_list *found)
{
    git_repository repository;
    if (git_worktree_of_plan(reach, &repository))
        warn(reach, found, path_join(repository.common.text, "objects").text,
             "can be written, so the agent could damage what any branch has gained since `git gc`");
    else if (git_repository_at(reach->agent->territory, &repository) &&
             strcmp(repository.own.text, repository.common.text) != 0 &&
             !can_write(reach, repository.own.text))
        warn(reach, found, repository.top.text,
             "is a worktree whose repository is read-only in this box, so git cannot commit there");
}

static void examine_repository_around(plan *reach, const char *folder, name_list *found)
{
    git_repository repository;
    if (!git_repository_around(folder, &repository))
        return;
    find_tracked(reach, &repository, found);
    find_own_ignore_file(reach, &repository, found);
    find_landed_changes(reach, &repository, found);
    find_hook_managers(reach, &repository, found);
}

static void find_open_traces(plan *reach, const name_list *folders, const char *trouble,
                             name_list *found)
{
    for (size_t i = 0; i < folders->count; i++) {
        const char *folder = folders->each[i];
        bool is_in_use = access(folder, F_OK) == 0 ||
                         (reach->zones->traces && strcmp(folder, reach->zones->traces) == 0);
        if (is_in_use && can_read(reach, folder))
            warn(reach, found, folder, trouble);
    }
}

static void find_left_open(plan *reach, name_list *found)
{
    find_open_traces(reach, &reach->open_traces,
                     "is not hidden, since the configuration names something in it; its traces "
                     "hold policies and drafts",
                     found);
    find_open_traces(reach, &reach->left_readable,
                     "cannot be hidden in mode \"landlock\"; its traces hold policies and drafts",
                     found);
    for (size_t i = 0; i < reach->left_writable.count; i++)
        warn(reach, found, reach->left_writable.each[i],
             "can be written, and git or a coding agent obeys it outside the box");
}

static void find_released_drafts(plan *reach, const agent_settings *other, name_list *found)
{
    for (size_t i = 0; i < other->output_count; i++) {
        const gated_output *output = &other->outputs[i];
        if (output->release.resolved && hidden_covers(reach, output->file.resolved) &&
            can_read(reach, output->release.resolved))
            warn(reach, found, output->file.resolved, "is hidden, but its release can be read");
    }
}

static void examine_entries(plan *reach, name_list *found)
{
    for (size_t i = 0; i < plan_count(reach); i++) {
        const plan_entry *entry = plan_at(reach, i);
        struct stat status;
        if (lstat(entry->path, &status) != 0)
            continue;
        bool is_lock = entry->kind == ENTRY_HIDDEN || entry->kind == ENTRY_FROZEN;
        if (is_lock && S_ISREG(status.st_mode) && status.st_nlink > 1)
            warn(reach, found, entry->path, "has another hard link, which its lock does not cover");
        if (entry->kind == ENTRY_WRITE && geteuid() == 0 && status.st_uid != 0)
            warn(reach, found, entry->path,
                 "belongs to another user, and in the box root has no special rights; run as that "
                 "user");
    }
}

void warnings_find(plan *reach, name_list *found)
{
    const sandbox *zones = reach->zones;
    examine_entries(reach, found);
    find_left_open(reach, found);
    for (size_t i = 0; i < zones->agent_count; i++)
        find_released_drafts(reach, &zones->agents[i], found);
    if (reach->view)
        return;
    find_shared_objects(reach, found);
    examine_repository_around(reach, zones->project_root, found);
    if (strcmp(reach->agent->territory, zones->project_root) != 0)
        examine_repository_around(reach, reach->agent->territory, found);
}
