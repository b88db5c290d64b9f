#include "box/zones/obeyed.h"

#include "box/zones/walk.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    plan *reach;
    const char *why;
} freezing;

static bool freeze_link(void *context, const char *step, const char *target, fault *error)
{
    (void)error;
    const freezing *job = context;
    if (target && plan_covering(job->reach, ENTRY_WRITE, step))
        plan_add(job->reach, ENTRY_FROZEN, step, job->why);
    return true;
}

bool obeyed_resolve(plan *reach, const char *base, const char *path, const char *why,
                    path_text *resolved)
{
    fault ignored;
    if (path_resolve(base, path, &(path_watcher){freeze_link, &(freezing){reach, why}}, resolved,
                     &ignored))
        return true;
    path_text last_folder = path_parent(resolved->text);
    if (access(last_folder.text, X_OK) != 0 && errno == EACCES &&
        plan_covering(reach, ENTRY_WRITE, last_folder.text))
        plan_add(reach, ENTRY_FROZEN, last_folder.text, why);
    return false;
}

static bool freeze_target(void *context, const char *path, found_kind kind)
{
    const freezing *job = context;
    path_text target;
    if (kind == FOUND_LINK && obeyed_resolve(job->reach, "/", path, job->why, &target) &&
        access(target.text, F_OK) == 0)
        plan_add(job->reach, ENTRY_FROZEN, target.text, job->why);
    return false;
}

void obeyed_freeze_link_targets(plan *reach, const char *folder, const char *why)
{
    walk_folder(folder, freeze_target, &(freezing){reach, why});
}

static bool holds_a_grant(const plan *reach, const char *path)
{
    for (size_t i = 0; i < plan_count(reach); i++)
        if (plan_at(reach, i)->kind == ENTRY_WRITE && path_is_within(plan_at(reach, i)->path, path))
            return true;
    return false;
}

void obeyed_freeze(plan *reach, const char *path, const char *why)
{
    struct stat status;
    path_text resolved;
    if ((reach->agent->change && path_is_within(path, reach->zones->project_root)) ||
        (lstat(path, &status) != 0 && errno != EACCES) ||
        !obeyed_resolve(reach, "/", path, why, &resolved) || access(resolved.text, F_OK) != 0)
        return;
    if (holds_a_grant(reach, resolved.text)) {
        plan_remember(reach, &reach->left_writable, resolved.text);
        return;
    }
    if (plan_covering(reach, ENTRY_WRITE, resolved.text))
        plan_add(reach, ENTRY_FROZEN, resolved.text, why);
    obeyed_freeze_link_targets(reach, resolved.text, why);
}

void obeyed_waive_locks(plan *reach, size_t first)
{
    if (reach->zones->mode == MODE_FULL)
        return;
    for (size_t i = first; i < plan_count(reach); i++)
        if (plan_covering(reach, ENTRY_WRITE, plan_at(reach, i)->path))
            plan_remember(reach, &reach->left_writable, plan_at(reach, i)->path);
    reach->entries.length = first * sizeof(plan_entry);
}
