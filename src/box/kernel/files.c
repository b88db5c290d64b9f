/* Opening and writing files by descriptor, for the steps that build a box. */
#include "box/kernel/inside.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>

int open_exactly(int folder, const char *path)
{
    struct open_how how = {.flags = O_PATH | O_NOFOLLOW | O_CLOEXEC,
                           .resolve = RESOLVE_NO_SYMLINKS};
    return (int)syscall(SYS_openat2, folder, path, &how, sizeof how);
}

bool write_file_at(int folder, const char *path, int flags, span contents)
{
    SCOPED_DESCRIPTOR file = openat(folder, path, O_WRONLY | O_CLOEXEC | flags, 0644);
    return file >= 0 && write(file, contents.bytes, contents.length) == (ssize_t)contents.length;
}

bool write_made_up_file(int root, const made_up_file *file)
{
    return write_file_at(root, file->path + 1, O_CREAT | O_EXCL, file->contents) &&
           (!file->is_program || fchmodat(root, file->path + 1, 0755, 0) == 0);
}
