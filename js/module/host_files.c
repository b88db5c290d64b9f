/* POSIX's functions on files, as far as the gate uses them. */
#include "host.h"

#include "base/system/file.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* This refuses to create a file, which the gate does only through mkstemp(). */
int open(const char *path, int flags, ...)
{
    if (flags & O_CREAT)
        return host_result(-ENOTSUP);
    return host_result(host_open(path, flags & O_WRONLY ? HOST_WRITE : HOST_READ));
}

int mkstemp(char *pattern)
{
    enum { MARKS = sizeof "XXXXXX" - 1, TRIES = 100 };
    char *marks = pattern + strlen(pattern) - MARKS;
    int result = -EEXIST;
    for (int i = 0; i < TRIES && result == -EEXIST; i++) {
        host_fill_randomly(marks, MARKS);
        for (size_t at = 0; at < MARKS; at++)
            marks[at] = (char)('a' + (unsigned char)marks[at] % 26);
        result = host_open(pattern, HOST_CREATE_PRIVATE);
    }
    return host_result(result);
}

int file_open_temporary(void)
{
    return host_result(host_open_scratch());
}

/* The gate only ever copies standard input. That is never closed, so it serves as its own copy. */
int fcntl(int descriptor, int command, ...)
{
    return command == F_DUPFD_CLOEXEC && descriptor == STDIN_FILENO ? descriptor
                                                                    : host_result(-ENOTSUP);
}

int close(int descriptor)
{
    return descriptor <= STDERR_FILENO ? 0 : host_result(host_close(descriptor));
}

ssize_t read(int descriptor, void *into, size_t most)
{
    return host_result(host_read(descriptor, into, most));
}

ssize_t write(int descriptor, const void *bytes, size_t length)
{
    return host_result(host_write(descriptor, bytes, length));
}

/* The brackets keep a macro of the same name from being expanded. */
off_t(lseek)(int descriptor, off_t offset, int whence)
{
    double reached = host_seek(descriptor, (double)offset, whence);
    return reached < 0 ? host_result((int)reached) : (off_t)reached;
}

/* Every descriptor counts as ready, since the host's reads and writes wait by themselves. */
int poll(struct pollfd *descriptors, nfds_t count, int timeout)
{
    (void)descriptors, (void)timeout;
    return (int)count;
}

int fsync(int descriptor)
{
    return host_result(host_sync(descriptor));
}

/* The gate asks for the mask only to give a report the mode of any new file. The host knows it. */
mode_t umask(mode_t mask)
{
    (void)mask;
    return 0;
}

int fchmod(int descriptor, mode_t mode)
{
    return host_result(mode == 0666 ? host_share(descriptor) : -ENOTSUP);
}

int isatty(int descriptor)
{
    return host_is_terminal(descriptor);
}

static int fill_status(int result, const host_status *given, struct stat *status)
{
    if (result < 0)
        return host_result(result);
    *status = (struct stat){
        .st_mode = (mode_t)given->mode,
        .st_size = (off_t)given->size,
        .st_dev = (dev_t)given->device,
        .st_ino = (ino_t)given->inode,
    };
    return 0;
}

int fstat(int descriptor, struct stat *status)
{
    host_status given;
    return fill_status(host_descriptor_status(descriptor, &given), &given, status);
}

int stat(const char *restrict path, struct stat *restrict status)
{
    host_status given;
    return fill_status(host_path_status(path, true, &given), &given, status);
}

int lstat(const char *restrict path, struct stat *restrict status)
{
    host_status given;
    return fill_status(host_path_status(path, false, &given), &given, status);
}

int rename(const char *from, const char *to)
{
    return host_result(host_rename(from, to));
}

int unlink(const char *path)
{
    return host_result(host_remove(path));
}

/* The gate links only a file that was opened with no name, and the module opens none. */
int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags)
{
    (void)from_folder, (void)from, (void)to_folder, (void)to, (void)flags;
    return host_result(-ENOTSUP);
}
