#include "box/zones/layout.h"

#include "base/limits.h"
#include "base/system/file.h"
#include "box/zones/blocked.h"
#include "box/zones/git_worktree.h"
#include "box/zones/hidden.h"
#include "box/zones/places.h"
#include "box/zones/traces.h"
#include "box/zones/view.h"
#include "box/zones/walk.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

static bool make_folder(const char *path, fault *error)
{
    return exists(path) || file_make_folders(path, error) || fault_add_context(error, "%s", path);
}

/* Makes an absent path of write_access as a folder, unless its name looks like a file's. An empty
 * file in its place could break the tool that owns it, so a file is never made. */
static bool make_writable_path(const char *path, fault *error)
{
    const char *dot = strrchr(file_base_name(path), '.');
    if (exists(path) || !dot || dot == file_base_name(path))
        return make_folder(path, error);
    return fault_set(error, "write_access names %s, which does not exist; create it first", path);
}

static bool make_kept_home(const char *home, fault *error)
{
    return make_folder(path_parent(home).text, error) &&
           (mkdir(home, 0700) == 0 || errno == EEXIST ||
            fault_from_errno(error, "cannot make the kept home"));
}

bool layout_make_folders(const plan *reach, fault *error)
{
    const agent_settings *agent = reach->agent;
    if (!exists(reach->zones->project_root))
        return fault_set(error, "the project %s does not exist", reach->zones->project_root);
    traces_make_folder(reach);
    bool ok = (reach->view || make_folder(agent->territory, error)) &&
              (!reach->kept_home || make_kept_home(reach->kept_home, error));
    for (size_t i = 0; ok && i < agent->write_access.count; i++)
        ok = view_covers(reach, agent->write_access.each[i]) ||
             make_writable_path(agent->write_access.each[i], error);
    for (size_t i = 0; ok && i < plan_count(reach); i++) {
        const plan_entry *entry = plan_at(reach, i);
        const char *framework = reach->zones->framework_root;
        bool is_folder_to_lock =
            entry->kind == ENTRY_FROZEN || (framework && strcmp(entry->path, framework) == 0);
        if (is_folder_to_lock && plan_covering(reach, ENTRY_WRITE, entry->path) &&
            !view_covers(reach, entry->path))
            ok = make_folder(entry->path, error);
    }
    return ok && git_worktree_make_files(reach, error);
}

static bool is_readable_in_scratch(const plan_entry *entry)
{
    return (entry->kind == ENTRY_READ || entry->kind == ENTRY_RUNTIME) &&
           place_scratch_above(entry->path);
}

bool layout_reads_under_scratch(const plan *reach)
{
    for (size_t i = 0; i < plan_count(reach); i++)
        if (is_readable_in_scratch(plan_at(reach, i)))
            return true;
    return false;
}

static bool mask_if_pipe(void *context, const char *path, found_kind kind)
{
    bool is_writable = plan_covering(context, ENTRY_WRITE, path);
    if (kind == FOUND_PIPE && !is_writable)
        plan_add(context, ENTRY_MASKED, path, "A pipe of another process");
    return !is_writable;
}

/* Masks the named pipes in read-only folders under scratch space. A read-only mount does not stop a
 * write to a pipe, and under /tmp nor does Landlock. */
static void mask_pipes_under_scratch(plan *reach)
{
    for (size_t i = 0, count = plan_count(reach); i < count; i++)
        if (is_readable_in_scratch(plan_at(reach, i)) &&
            !view_covers(reach, plan_at(reach, i)->path))
            walk_folder(plan_at(reach, i)->path, mask_if_pipe, reach);
}

static bool has_above(const plan *reach, entry_kind kind, const char *path)
{
    return plan_covering(reach, kind, path_parent(path).text) != NULL;
}

static bool grant_is_needed(const plan *reach, const plan_entry *entry)
{
    const char *path = entry->path;
    if ((hidden_covers(reach, path) && !view_reveals(reach, path)) ||
        has_above(reach, ENTRY_WRITE, path))
        return false;
    return entry->kind == ENTRY_WRITE || (!plan_shows(reach, path_parent(path).text) &&
                                          !plan_covering(reach, ENTRY_WRITE, path) && exists(path));
}

/* False for an entry that would change nothing, because its path is absent or another entry has the
 * same effect. */
static bool is_needed(const plan *reach, const plan_entry *entry)
{
    const char *path = entry->path;
    if (entry_is_grant(entry))
        return entry->source || grant_is_needed(reach, entry);
    if (entry->kind == ENTRY_LINK)
        return !plan_shows(reach, path) && !place_is_reserved(path);
    if (entry->kind == ENTRY_HIDDEN)
        return plan_shows(reach, path_parent(path).text) && !has_above(reach, ENTRY_HIDDEN, path) &&
               exists(path);
    if (plan_covering(reach, ENTRY_HIDDEN, path))
        return false;
    if (entry->kind == ENTRY_MASKED)
        return reach->zones->mode == MODE_FULL && plan_shows(reach, path);
    if (entry->kind == ENTRY_PINNED)
        return has_above(reach, ENTRY_WRITE, path) && !plan_covering(reach, ENTRY_FROZEN, path);
    return plan_covering(reach, ENTRY_WRITE, path) && !has_above(reach, ENTRY_FROZEN, path) &&
           exists(path);
}

/* Pins each writable folder that leads to a lock. Renaming one would carry the locked file to a
 * path that the next run does not lock. */
static void add_pins(plan *reach)
{
    name_list pinned = {0};
    for (size_t i = 0, count = plan_count(reach); i < count; i++) {
        plan_entry entry = *plan_at(reach, i);
        if (!entry_is_lock(&entry) || !has_above(reach, ENTRY_WRITE, entry.path) ||
            !exists(entry.path) || view_has_nothing_to_lock(reach, &entry))
            continue;
        for (path_text above = path_parent(entry.path); has_above(reach, ENTRY_WRITE, above.text);
             above = path_parent(above.text))
            plan_remember(reach, &pinned, above.text);
    }
    for (size_t i = 0; i < pinned.count; i++)
        plan_add(reach, ENTRY_PINNED, pinned.each[i], "Holds a lock");
}

/* Turns each write entry beneath a frozen one into a read entry. It would be mounted on top of the
 * frozen one, and undo it. */
static void demote_frozen_grants(plan *reach)
{
    for (size_t i = 0; i < plan_count(reach); i++) {
        plan_entry *entry = (plan_entry *)plan_at(reach, i);
        if (entry->kind == ENTRY_WRITE && has_above(reach, ENTRY_FROZEN, entry->path))
            entry->kind = ENTRY_READ;
    }
}

static int compare_entries(const void *left, const void *right)
{
    const plan_entry *a = left;
    const plan_entry *b = right;
    int order = strcmp(a->path, b->path);
    if (order == 0)
        order = (int)a->kind - (int)b->kind;
    /* Of two entries of one kind for one path, only the first is kept. */
    if (order == 0)
        order = !a->source - !b->source;
    return order ? order : strcmp(a->why, b->why);
}

/* The entries must be sorted, so that a repeat follows its first. */
static bool is_first_and_needed(const plan *reach, const plan_entry *entry)
{
    bool is_repeat = entry > plan_at(reach, 0) && entry[-1].kind == entry->kind &&
                     strcmp(entry[-1].path, entry->path) == 0;
    return !is_repeat && is_needed(reach, entry);
}

static void sort_and_keep_needed(plan *reach)
{
    /* A link to ~/.cache must be made before one to ~/.cache/pip makes that a folder. */
    names_sort(&reach->home_links);
    qsort(reach->entries.bytes, plan_count(reach), sizeof(plan_entry), compare_entries);
    plan_keep_only(reach, is_first_and_needed);
}

static bool check_landlock_can_keep(const plan *reach, fault *error)
{
    for (size_t i = 0; i < plan_count(reach); i++)
        if (entry_is_lock(plan_at(reach, i)))
            return fault_set(
                error,
                "mode \"landlock\" cannot lock %s inside a folder that the agent can reach; "
                "move it out, or use mode \"full\"",
                plan_at(reach, i)->path);
    if (reach->agent->hosts.count)
        return fault_set(error, "mode \"landlock\" cannot keep an agent to a list of hosts; use "
                                "mode \"full\", or the network \"none\" or \"host\"");
    return !reach->agent->limits.processes ||
           fault_set(
               error,
               "mode \"landlock\" cannot limit processes; drop that limit, or use mode \"full\"");
}

bool layout_finish(plan *reach, fault *error)
{
    bool is_full = reach->zones->mode == MODE_FULL;
    hidden_add_matches(reach);
    git_worktree_add_to_plan(reach);
    if (reach->view)
        view_drop_locks(reach);
    demote_frozen_grants(reach);
    if (is_full) {
        blocked_add_masks(reach);
        mask_pipes_under_scratch(reach);
    }
    if (plan_count(reach) > LIMIT_PLAN_ENTRIES)
        return fault_set(error,
                         "the box needs more than the limit of %d mounts; hide folders, not "
                         "the many files in them, such as %s",
                         LIMIT_PLAN_ENTRIES, plan_at(reach, plan_count(reach) / 2)->path);
    if (is_full)
        add_pins(reach);
    if (!reach->failed)
        sort_and_keep_needed(reach);
    if (reach->failed)
        return fault_out_of_memory(error);
    return is_full || check_landlock_can_keep(reach, error);
}
