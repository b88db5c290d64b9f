#include "box/zones/view.h"

#include "box/zones/runtime.h"

#include <unistd.h>

/* These tools keep a project's dependencies in the home, where others keep them in an ignored
 * folder. The files beside these folders may hold credentials, and stay out. */
static const char *const package_caches[] = {
    "~/.cargo/registry",
    "~/go/pkg/mod",
    "~/.m2/repository",
};

/* Each of these variables moves a cache, or chooses a toolchain. A command that verifies a change
 * gets none of the agent's variables, so the user has no other way to pass them. */
static const struct {
    const char *variable, *beneath;
} chosen_folders[] = {
    {"CARGO_HOME", "registry"},
    {"GOMODCACHE", "."},
    {"GOPATH", "pkg/mod"},
    {"JAVA_HOME", "."},
};

static bool is_usual_cache(const plan *reach, const char *folder)
{
    for (size_t i = 0; i < COUNT_OF(package_caches); i++)
        if (strcmp(folder, path_join(reach->zones->home, package_caches[i] + strlen("~/")).text) ==
            0)
            return true;
    return false;
}

/* Finds the folder that a variable of chosen_folders names. A variable that names the usual place
 * is left out, so that its tool keeps the rest of its files in the box's own home, where it can
 * write. */
static bool find_chosen_folder(const plan *reach, size_t index, path_text *folder)
{
    const char *chosen = sandbox_variable(reach->zones, chosen_folders[index].variable);
    if (!chosen || chosen[0] != '/')
        return false;
    *folder = path_join(chosen, chosen_folders[index].beneath);
    return access(folder->text, F_OK) == 0 && !is_usual_cache(reach, folder->text);
}

bool view_add_variable_names(const plan *reach, arena *pool, name_list *names)
{
    path_text folder;
    for (size_t i = 0; reach->view && i < COUNT_OF(chosen_folders); i++)
        if (find_chosen_folder(reach, i, &folder) &&
            !names_add(names, pool, chosen_folders[i].variable))
            return false;
    return true;
}

bool view_reveals(const plan *reach, const char *path)
{
    for (size_t i = 0; reach->view && i < reach->view->revealed.count; i++)
        if (path_is_within(path, reach->view->revealed.each[i]))
            return true;
    return false;
}

void view_add_to_plan(plan *reach)
{
    const project_view *view = reach->view;
    plan_add(reach, ENTRY_WRITE, path_join(view->top, ".git").text, "A git of its own");
    for (size_t i = 0; i < view->revealed.count; i++)
        plan_add(reach, ENTRY_READ, view->revealed.each[i], "Named in reveal");
    for (size_t i = 0; i < view->withheld.count; i++)
        if (!view_covers(reach, view->withheld.each[i]))
            plan_add(reach, ENTRY_HIDDEN, view->withheld.each[i], "The agent could write here");
    for (size_t i = 0; i < COUNT_OF(package_caches); i++) {
        const char *cache = runtime_add(reach, package_caches[i], "Installed dependencies");
        if (cache)
            runtime_link_from_home(reach, cache);
    }
    path_text folder;
    for (size_t i = 0; i < COUNT_OF(chosen_folders); i++)
        if (find_chosen_folder(reach, i, &folder))
            runtime_add(reach, folder.text, "Named by the environment");
}

static bool is_in_overlay_of_users_files(const plan *reach, const char *path)
{
    for (size_t i = 0; i < view_count(reach->view); i++) {
        const view_layer *layer = view_at(reach->view, i);
        if (layer->kind == LAYER_OVERLAY && view_covers(reach, layer->source) &&
            path_is_within(path, layer->path))
            return true;
    }
    return false;
}

/* True for a hidden folder that needs no cover, because in the box it holds only what is revealed.
 * A hidden folder is left out of the view, so one that leads to a revealed path holds nothing else.
 * That is not so where the box shows the user's own folder. */
static bool holds_only_revealed(const plan *reach, const char *folder)
{
    bool leads_to_revealed = false;
    for (size_t i = 0; i < reach->view->revealed.count; i++)
        leads_to_revealed |= path_is_within(reach->view->revealed.each[i], folder);
    return leads_to_revealed &&
           (view_covers(reach, folder) ? !is_in_overlay_of_users_files(reach, folder)
                                       : !plan_shows(reach, folder));
}

bool view_has_nothing_to_lock(const plan *reach, const plan_entry *entry)
{
    if (entry->kind == ENTRY_HIDDEN)
        return view_covers(reach, entry->path) && !is_in_overlay_of_users_files(reach, entry->path);
    return entry->kind == ENTRY_FROZEN && view_covers(reach, entry->path) &&
           !names_have(&reach->view->locked, entry->path);
}

static bool applies(const plan *reach, const plan_entry *entry)
{
    if (!entry_is_lock(entry))
        return true;
    if (path_is_within(entry->path, path_join(reach->view->top, ".git").text))
        return false;
    return entry->kind != ENTRY_HIDDEN ||
           !(view_reveals(reach, entry->path) || holds_only_revealed(reach, entry->path));
}

void view_drop_locks(plan *reach)
{
    plan_keep_only(reach, applies);
}
