/* Mode landlock has no mounts, so its scratch space and fresh home are a folder on the host. */
#include "box/kernel/inside.h"

#include "base/system/folder.h"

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

static bool add_outbox(box *self)
{
    if (!self->folders.outbox)
        return true;
    self->folders.outbox = arena_printf(&self->pool, "%s/outbox", self->host_scratch);
    return self->folders.outbox && mkdir(self->folders.outbox, 0700) == 0;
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
    ok = ok && add_outbox(self) &&
         add_file(self, "brief", self->job->brief, &self->folders.brief) &&
         add_file(self, "feedback", self->job->feedback, &self->folders.feedback);
    return ok || fault_from_errno(error, "cannot confine: cannot fill scratch space");
}

void scratch_remove(const box *self)
{
    if (self->host_scratch)
        folder_remove(self->host_scratch);
}
