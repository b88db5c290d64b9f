/* Mode landlock has no mounts, so its scratch space and fresh home are a folder on the host. */
#include "box/kernel/inside.h"

#include "base/system/folder.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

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
    self->made_up.folder = folder;
    return (fresh_home && self->folders.temporary && mkdir(fresh_home, 0700) == 0 &&
            mkdir(self->folders.temporary, 0700) == 0 && add_outbox(self)) ||
           fault_from_errno(error, "cannot confine: cannot fill scratch space");
}

bool scratch_fill(const box *self, fault *error)
{
    SCOPED_DESCRIPTOR root = open_exactly(AT_FDCWD, "/");
    for (size_t i = 0; i < made_up_count(&self->made_up); i++)
        if (!write_made_up_file(root, made_up_at(&self->made_up, i)))
            return fault_from_errno(error, "cannot confine: cannot fill scratch space");
    return true;
}

void scratch_remove(const box *self)
{
    if (self->host_scratch)
        folder_remove(self->host_scratch);
}
