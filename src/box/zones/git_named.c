#include "box/zones/git_named.h"

#include "base/system/file.h"
#include "box/zones/git_config.h"

typedef struct {
    plan *reach;
    const char *top; /* where a relative hooksPath starts; NULL outside any repository */
    name_list *paths;
} listing;

/* Husky names its folder `_`, whose scripts only start those in the folder above. */
static path_text scripts_of(path_text hooks)
{
    return strcmp(file_base_name(hooks.text), "_") == 0 ? path_parent(hooks.text) : hooks;
}

static bool names_program(const git_config_item *item)
{
    return strcmp(item->name, "core.fsmonitor") == 0 && strchr(item->value, '/');
}

static void take_path(void *context, const git_config_item *item)
{
    const listing *list = context;
    const sandbox *zones = list->reach->zones;
    const char *top = list->top ? list->top : "/";
    path_text path;
    if (!item->value[0])
        return;
    if (git_config_is_include(item))
        path = git_config_path(zones, path_parent(item->file).text, item->value);
    else if (strcmp(item->name, "core.hookspath") == 0)
        path = scripts_of(git_config_path(zones, top, item->value));
    else if (names_program(item))
        path = git_config_path(zones, top, item->value);
    else
        return;
    plan_remember(list->reach, list->paths, path.text);
}

static void list_for(plan *reach, const git_repository *repository, name_list *paths)
{
    listing list = {reach, repository ? repository->top.text : NULL, paths};
    git_config_reader reader = {reach->zones, take_path, &list, .is_thorough = true};
    git_config_read_callers(&reader);
    if (repository) {
        git_config_read(&reader, path_join(repository->common.text, "config").text);
        git_config_read(&reader, path_join(repository->own.text, "config.worktree").text);
    }
    reach->failed |= reader.failed;
}

/* Lists the files of the caller's own settings, since an agent may be granted a folder of
 * dotfiles. */
static void list_callers_files(plan *reach, name_list *paths)
{
    plan_remember(reach, paths, path_join(reach->zones->home, ".gitconfig").text);
    plan_remember(reach, paths, git_config_callers_file(reach->zones, "config").text);
}

void git_list_named_paths(plan *reach, name_list *paths)
{
    const agent_settings *agent = reach->agent;
    const char *const others[] = {agent->territory, reach->zones->project_root};
    name_list tops = {0};
    git_repository repository;
    list_callers_files(reach, paths);
    for (size_t i = 0; i < COUNT_OF(others) + agent->write_access.count; i++) {
        const char *folder =
            i < COUNT_OF(others) ? others[i] : agent->write_access.each[i - COUNT_OF(others)];
        if (!git_repository_around(folder, &repository) || names_have(&tops, repository.top.text))
            continue;
        plan_remember(reach, &tops, repository.top.text);
        list_for(reach, &repository, paths);
    }
    if (!tops.count)
        list_for(reach, NULL, paths);
}
