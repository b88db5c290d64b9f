#include "base/system/staged_file.h"

#include "base/system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Opens a file with no name, which vanishes even if the process is killed. Returns -1 where that
 * cannot be done. Naming the file later needs /proc. */
static int open_nameless(const char *folder)
{
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0)
        return open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
#else
    (void)folder;
#endif
    return -1;
}

/* Makes and opens a file from a pattern that ends in XXXXXX. Plain POSIX cannot ask for
 * close-on-exec here, but such a build starts no program that could inherit the file. */
static int open_with_unique_name(char *pattern)
{
#ifdef _GNU_SOURCE
    return mkostemp(pattern, O_CLOEXEC);
#else
    return mkstemp(pattern);
#endif
}

bool staged_file_open(staged_file *file, span folder, fault *error)
{
    *file = (staged_file){.descriptor = -1};
    buffer *path = &file->temporary_path;
    buffer_add(path, folder);
    buffer_add_byte(path, '/');
    if (path->failed)
        return fault_out_of_memory(error);
    file->descriptor = open_nameless(buffer_string(path));
    if (file->descriptor >= 0)
        return true;

    buffer_add(path, SPAN(".vetbox-XXXXXX"));
    if (path->failed)
        return fault_out_of_memory(error);
    buffer_string(path);
    file->descriptor = open_with_unique_name(path->bytes);
    file->has_name = file->descriptor >= 0;
    return file->has_name || fault_set(error, "%s", errno_text(errno));
}

static span folder_of(const char *path)
{
    span folder = span_between(path, file_base_name(path));
    return folder.length ? folder : SPAN(".");
}

bool staged_file_fill(staged_file *file, const char *path, span contents, fault *error)
{
    return staged_file_open(file, folder_of(path), error) &&
           (file_write_all(file->descriptor, contents) ||
            fault_set(error, "%s", errno_text(errno)));
}

bool staged_file_sync(const staged_file *file, fault *error)
{
    return fsync(file->descriptor) == 0 || fault_set(error, "%s", errno_text(errno));
}

/* Some file systems cannot sync a folder, and say so with EINVAL. */
bool staged_file_sync_name(const char *path, fault *error)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)folder_of(path).length, folder_of(path).bytes);
    SCOPED_DESCRIPTOR folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return (folder >= 0 && (fsync(folder) == 0 || errno == EINVAL)) ||
           fault_set(error, "%s", errno_text(errno));
}

/* Gives a nameless file a temporary name, since only rename() can replace a file and it needs a
 * name to start from. The name holds the inode number, which no other live file on this file system
 * has. */
static bool give_temporary_name(staged_file *file)
{
    struct stat status;
    if (fstat(file->descriptor, &status) != 0)
        return false;
    buffer_printf(&file->temporary_path, ".vetbox-%ju", (uintmax_t)status.st_ino);
    char handle[32];
    snprintf(handle, sizeof handle, "/proc/self/fd/%d", file->descriptor);
    errno = ENOMEM;
    file->has_name = !file->temporary_path.failed &&
                     linkat(AT_FDCWD, handle, AT_FDCWD, buffer_string(&file->temporary_path),
                            AT_SYMLINK_FOLLOW) == 0;
    return file->has_name;
}

/* Closes the file, and checks the result, since network file systems report a full disk only
 * then. */
static bool close_checked(staged_file *file)
{
    int status = close(file->descriptor);
    file->descriptor = -1;
    return status == 0;
}

bool staged_file_commit(staged_file *file, const char *path, fault *error)
{
    if ((!file->has_name && !give_temporary_name(file)) || !close_checked(file) ||
        rename(buffer_string(&file->temporary_path), path) != 0)
        return fault_set(error, "%s", errno_text(errno));
    file->has_name = false;
    return true;
}

void staged_file_close(staged_file *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->has_name)
        unlink(buffer_string(&file->temporary_path));
    buffer_free(&file->temporary_path);
    *file = (staged_file){.descriptor = -1};
}
