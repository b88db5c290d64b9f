#include "run/change/store.h"

#include "base/system/file.h"
#include "base/system/folder.h"
#include "box/zones/walk.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* The name of a link from a store to its project's root, by which an abandoned store is known. */
#define PROJECT_LINK "project"

bool store_find(change_store *self, const sandbox *zones, const agent_settings *agent, arena *pool,
                fault *error)
{
    const char *all;
    if (!sandbox_state_folder(zones, STATE_OF_CHANGES, pool, &all, error))
        return false;
    if (sandbox_is_agents_ground(zones, all))
        return fault_set(error,
                         "the private copies would lie in %s, where an agent can write; set "
                         "XDG_STATE_HOME to another folder",
                         all);
    self->folder = sandbox_state_of(zones, agent, all, pool);
    return self->folder || fault_out_of_memory(error);
}

path_text store_in_run(const change_store *self, const char *name)
{
    return path_join(path_join(self->folder, "run").text, name);
}

static bool remove_if_abandoned(void *context, const char *path, found_kind kind)
{
    (void)context;
    path_text link = path_join(path, PROJECT_LINK);
    struct stat status;
    if (kind == FOUND_FOLDER && lstat(link.text, &status) == 0 && stat(link.text, &status) != 0 &&
        errno == ENOENT)
        folder_remove(path);
    return false;
}

static bool make_store(const change_store *self, const char *project_root, fault *error)
{
    if (!folder_make_above(self->folder, error))
        return false;
    if (mkdir(self->folder, 0700) != 0)
        return errno == EEXIST || fault_from_errno(error, self->folder);
    walk_folder(path_parent(self->folder).text, remove_if_abandoned, NULL);
    return symlink(project_root, path_join(self->folder, PROJECT_LINK).text) == 0 ||
           fault_from_errno(error, self->folder);
}

/* Git inherits the lock on purpose. One that outlives a killed run goes on writing here, and the
 * next run waits for it. */
static bool await_lock(change_store *self, fault *error)
{
    self->lock = open(self->folder, O_RDONLY | O_DIRECTORY);
    self->is_held = self->lock >= 0;
    return (self->is_held && flock(self->lock, LOCK_EX) == 0) ||
           fault_from_errno(error, self->folder);
}

bool store_take(change_store *self, const char *project_root, fault *error)
{
    return (make_store(self, project_root, error) && await_lock(self, error) &&
            folder_renew(path_join(self->folder, "run").text, error)) ||
           fault_add_context(error, "cannot keep the private copy under XDG_STATE_HOME");
}

void store_release(change_store *self)
{
    if (!self->is_held)
        return;
    folder_remove(path_join(self->folder, "run").text);
    close(self->lock);
    self->is_held = false;
}
