#include "run/lock.h"

#include "base/system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool lock_make_ignored_folder(const char *folder, fault *error)
{
    if (!file_make_folders(folder, error))
        return fault_add_context(error, "%s", folder);
    SCOPED_DESCRIPTOR ignore =
        open(path_join(folder, ".gitignore").text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return (ignore < 0 ? errno == EEXIST : file_write_all(ignore, SPAN("*\n"))) ||
           fault_from_errno(error, folder);
}

static bool is_still_named(const run_lock *lock)
{
    struct stat held;
    struct stat named;
    return fstat(lock->descriptor, &held) == 0 && stat(lock->path.text, &named) == 0 &&
           held.st_ino == named.st_ino;
}

bool lock_take(run_lock *lock, const sandbox *zones, const agent_settings *agent, fault *error)
{
    path_text folder = path_join(zones->project_root, OWN_FOLDER "/locks");
    char name[128];
    snprintf(name, sizeof name, "%s.lock", agent->name);
    lock->path = path_join(folder.text, name);
    /* The locks' folder is ignored by git, since `git add .` would stop at a file that it cannot
     * read. For a change, so is all of vetbox's folder, since a change leaves the user's files as
     * they are. */
    path_text own = path_parent(folder.text);
    if ((agent->change && access(own.text, F_OK) != 0 &&
         !lock_make_ignored_folder(own.text, error)) ||
        !lock_make_ignored_folder(folder.text, error))
        return false;
    /* A run that ends removes the file, perhaps just after it was opened here. */
    while (!lock->is_held) {
        /* The file is write-only, since whoever can read a file can lock it, and agents read the
         * project. */
        lock->descriptor = open(lock->path.text, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0222);
        bool is_locked = lock->descriptor >= 0 && flock(lock->descriptor, LOCK_EX | LOCK_NB) == 0;
        lock->is_held = is_locked && is_still_named(lock);
        if (!lock->is_held)
            close_descriptor(&lock->descriptor);
        if (!is_locked && errno == EWOULDBLOCK)
            return fault_set(error, "agent %s is in a gated run already; wait for that to end",
                             agent->name);
        if (!is_locked)
            return fault_from_errno(error, lock->path.text);
    }
    return true;
}

void lock_release(run_lock *lock)
{
    if (!lock->is_held)
        return;
    unlink(lock->path.text);
    close(lock->descriptor);
    lock->is_held = false;
}
