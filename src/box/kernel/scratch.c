/* Mode landlock has no mounts, so its scratch space and fresh home are a folder on the host. */
#include "box/kernel/inside.h"

#include "base/limits.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

/* If the box is to have the file, this writes it and makes `*path` lead there. */
static bool add_file(box *self, const char *name, span contents, const char **path)
{
    if (!*path)
        return true;
    *path = arena_printf(&self->pool, "%s/%s", self->host_scratch, name);
    return *path && write_file_at(AT_FDCWD, *path, O_CREAT | O_EXCL, contents);
}

bool scratch_make(box *self, fault *error)
{
    path_text parent;
    if (!path_resolve("/", "/tmp", NULL, &parent, error))
        return false;
    char *folder = arena_printf(&self->pool, "%s/vetbox-XXXXXX", parent.text);
    if (!folder || !mkdtemp(folder))
        return fault_from_errno(error, "cannot confine: cannot make scratch space in /tmp");
    self->host_scratch = folder;
    const char *fresh_home = arena_printf(&self->pool, "%s/home", folder);
    self->folders.home = self->reach->kept_home ? self->reach->kept_home : fresh_home;
    self->folders.temporary = arena_printf(&self->pool, "%s/tmp", folder);
    self->folders.git_settings = arena_printf(&self->pool, "%s/gitconfig", folder);
    bool ok = fresh_home && self->folders.temporary && self->folders.git_settings &&
              mkdir(fresh_home, 0700) == 0 && mkdir(self->folders.temporary, 0700) == 0 &&
              write_file_at(AT_FDCWD, self->folders.git_settings, O_CREAT | O_EXCL,
                            buffer_span(&self->git_identity));
    ok = ok && add_file(self, "brief", self->job->brief, &self->folders.brief) &&
         add_file(self, "feedback", self->job->feedback, &self->folders.feedback);
    return ok || fault_from_errno(error, "cannot confine: cannot fill scratch space");
}

/* The agent is dead by now, so nothing changes underfoot. It may have shut its folders. */
static void remove_tree(int parent, const char *name, size_t depth)
{
    struct stat status;
    if (unlinkat(parent, name, 0) == 0 ||
        fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISDIR(status.st_mode) ||
        depth > LIMIT_DEPTH)
        return;
    fchmodat(parent, name, 0700, 0);
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = descriptor >= 0 ? fdopendir(descriptor) : NULL;
    if (!folder) {
        close_descriptor(&descriptor);
        return;
    }
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            remove_tree(descriptor, entry->d_name, depth + 1);
    closedir(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void scratch_remove(const box *self)
{
    if (self->host_scratch)
        remove_tree(AT_FDCWD, self->host_scratch, 0);
}
