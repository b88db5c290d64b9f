#include "base/system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STREAM_STEP = 64 << 10 };

static bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

void close_descriptor(const int *descriptor)
{
    int cause = errno;
    if (*descriptor >= 0)
        close(*descriptor);
    errno = cause;
}

ptrdiff_t file_read_some(int descriptor, buffer *into, size_t most)
{
    if (!buffer_reserve(into, most)) {
        errno = ENOMEM;
        return -1;
    }
    for (;;) {
        ssize_t count = read(descriptor, into->bytes + into->length, most);
        if (count >= 0) {
            into->length += (size_t)count;
            return count;
        }
        if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            return -1;
    }
}

file_result file_read_rest(int descriptor, size_t limit, buffer *into)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return FILE_UNREADABLE;
    size_t expected = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (expected > limit)
        return FILE_TOO_LARGE;
    while (into->length <= limit) {
        /* Asking for one byte more than expected finds the end without growing the buffer. */
        size_t step = into->length <= expected ? expected - into->length + 1 : STREAM_STEP;
        ptrdiff_t count = file_read_some(descriptor, into, step);
        if (count <= 0)
            return count == 0 ? FILE_READ : FILE_UNREADABLE;
    }
    return FILE_TOO_LARGE;
}

int file_open(const char *path)
{
    if (is_standard_input(path))
        return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    return open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
}

file_result file_read_all(const char *path, size_t limit, buffer *into)
{
    SCOPED_DESCRIPTOR descriptor = file_open(path);
    return descriptor < 0 ? FILE_UNREADABLE : file_read_rest(descriptor, limit, into);
}

bool file_write_all(int descriptor, span bytes)
{
    while (bytes.length) {
        ssize_t written = write(descriptor, bytes.bytes, bytes.length);
        if (written >= 0)
            bytes = (span){bytes.bytes + written, bytes.length - (size_t)written};
        else if (errno == EAGAIN) /* some parents, such as Node, hand over non-blocking pipes */
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool file_copy_rest(int source, int target)
{
    buffer piece = {0};
    ptrdiff_t count;
    while ((count = file_read_some(source, &piece, STREAM_STEP)) > 0 &&
           file_write_all(target, buffer_span(&piece)))
        buffer_clear(&piece);
    buffer_free(&piece);
    return count == 0;
}

static bool look_up(const char *path, struct stat *status)
{
    return (is_standard_input(path) ? fstat(STDIN_FILENO, status) : stat(path, status)) == 0;
}

bool file_is_same(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return strcmp(a, b) == 0 || (look_up(a, &first) && look_up(b, &second) &&
                                 first.st_dev == second.st_dev && first.st_ino == second.st_ino);
}

bool file_make_folders(const char *path, fault *error)
{
    buffer folder = {0};
    bool ok = true;
    for (const char *at = path; ok && *at; at++) {
        buffer_add_byte(&folder, *at);
        if (folder.failed)
            ok = fault_out_of_memory(error);
        else if ((at[1] == '/' || !at[1]) && mkdir(buffer_string(&folder), 0777) != 0 &&
                 errno != EEXIST)
            ok = fault_from_errno(error, "cannot make the folder");
    }
    buffer_free(&folder);
    return ok;
}

const char *file_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
