/* POSIX's functions on folders, as far as the gate uses them. */
#include "host.h"

#include "base/memory.h"
#include "base/system/file.h"

#include <dirent.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

/* Windows allows 255 units of UTF-16 in a name, and each may take three bytes. */
enum { MOST_NAME_BYTES = 3 * 255 };

/* What dirent.h calls DIR. */
struct _DIR {
    buffer names;
    size_t next;
    _Alignas(struct dirent) char entry[sizeof(struct dirent) + MOST_NAME_BYTES + 1];
};

static bool read_texts(int opened, buffer *texts)
{
    SCOPED_DESCRIPTOR descriptor = host_result(opened);
    return descriptor >= 0 && file_read_rest(descriptor, INT_MAX, texts) == FILE_READ;
}

DIR *opendir(const char *path)
{
    DIR *folder = memory_alloc(sizeof *folder);
    if (!folder)
        return NULL;
    *folder = (DIR){0};
    if (read_texts(host_open_listing(path), &folder->names))
        return folder;
    closedir(folder);
    return NULL;
}

struct dirent *readdir(DIR *folder)
{
    if (folder->next == folder->names.length)
        return NULL;
    const char *name = folder->names.bytes + folder->next;
    size_t length = strlen(name);
    if (length > MOST_NAME_BYTES) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    folder->next += length + 1;
    struct dirent *entry = (struct dirent *)folder->entry;
    memcpy(entry->d_name, name, length + 1);
    return entry;
}

int closedir(DIR *folder)
{
    buffer_free(&folder->names);
    memory_free(folder);
    return 0;
}

int mkdir(const char *path, mode_t mode)
{
    (void)mode;
    return host_result(host_make_folder(path));
}

char *getcwd(char *into, size_t size)
{
    buffer path = {0};
    bool fits = read_texts(host_open_current_folder(), &path) && path.length <= size;
    if (fits)
        memcpy(into, path.bytes, path.length);
    buffer_free(&path);
    return fits ? into : NULL;
}
