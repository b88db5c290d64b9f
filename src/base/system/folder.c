#include "base/system/folder.h"

#include "base/path_text.h"
#include "base/system/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* How many levels the removal descends. A folder that lies deeper is moved to the top and removed
 * from there, so that no nesting can use up the stack or the descriptors. */
enum { DEEPEST = 32 };

typedef struct {
    int top;
    size_t lifted; /* how many folders were moved there */
} removal;

/* Opens a folder for listing. Its mode is reset first, since an agent may have made it
 * unreadable. */
static DIR *open_by_force(int parent, const char *name)
{
    fchmodat(parent, name, 0700, 0);
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = descriptor >= 0 ? fdopendir(descriptor) : NULL;
    if (!folder)
        close_descriptor(&descriptor);
    return folder;
}

/* Returns true if `name` is a folder, and otherwise removes it. */
static bool remove_unless_folder(int parent, const char *name)
{
    struct stat status;
    return unlinkat(parent, name, 0) != 0 &&
           fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(status.st_mode);
}

/* Moves a folder that lies too deep to the top, under a name that nothing else there has. */
static void lift(removal *job, int parent, const char *name)
{
    char lifted[64];
    struct stat status;
    fchmodat(parent, name, 0700, 0);
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return;
    snprintf(lifted, sizeof lifted, "lifted-%llu", (unsigned long long)status.st_ino);
    job->lifted += renameat(parent, name, job->top, lifted) == 0;
}

static void empty(removal *job, DIR *folder, size_t depth)
{
    int parent = dirfd(folder);
    for (const struct dirent *entry = readdir(folder); parent >= 0 && entry;
         entry = readdir(folder)) {
        const char *name = entry->d_name;
        if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 ||
            !remove_unless_folder(parent, name))
            continue;
        if (depth == DEEPEST) {
            lift(job, parent, name);
            continue;
        }
        DIR *inner = open_by_force(parent, name);
        if (inner) {
            empty(job, inner, depth + 1);
            closedir(inner);
        }
        unlinkat(parent, name, AT_REMOVEDIR);
    }
}

bool folder_remove(const char *path)
{
    DIR *folder = remove_unless_folder(AT_FDCWD, path) ? open_by_force(AT_FDCWD, path) : NULL;
    if (folder) {
        for (removal job = {dirfd(folder), .lifted = 1}; job.lifted;) {
            job.lifted = 0;
            rewinddir(folder);
            empty(&job, folder, 0);
        }
        closedir(folder);
        rmdir(path);
    }
    struct stat status;
    return lstat(path, &status) != 0 && errno == ENOENT;
}

bool folder_renew(const char *path, fault *error)
{
    return ((folder_remove(path) || fault_set(error, "cannot remove it")) &&
            file_make_folders(path, error)) ||
           fault_add_context(error, "%s", path);
}

bool folder_make_above(const char *path, fault *error)
{
    path_text above;
    snprintf(above.text, sizeof above.text, "%.*s", (int)(file_base_name(path) - path), path);
    return access(above.text, F_OK) == 0 || file_make_folders(above.text, error) ||
           fault_add_context(error, "%s", above.text);
}

/* Opens a new or emptied file for writing. Returns -1 on an error. */
static int create_file(const char *path, unsigned mode, fault *error)
{
    if (!folder_make_above(path, error))
        return -1;
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, mode);
    if (file < 0)
        fault_from_errno(error, path);
    return file;
}

bool folder_put_file(const char *path, span contents, fault *error)
{
    SCOPED_DESCRIPTOR file = create_file(path, 0666, error);
    return file >= 0 && (file_write_all(file, contents) || fault_from_errno(error, path));
}

static bool copy_link(const char *source, const char *target, fault *error)
{
    path_text leads_to = {""};
    return folder_make_above(target, error) &&
           ((readlink(source, leads_to.text, sizeof leads_to.text - 1) > 0 &&
             symlink(leads_to.text, target) == 0) ||
            fault_from_errno(error, target));
}

bool folder_copy_file(const char *source, const char *target, fault *error)
{
    SCOPED_DESCRIPTOR original = open(source, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (original < 0 && errno == ELOOP)
        return copy_link(source, target, error);
    if (original < 0 || fstat(original, &status) != 0)
        return fault_from_errno(error, source);
    SCOPED_DESCRIPTOR copy = create_file(target, status.st_mode & S_IXUSR ? 0777 : 0666, error);
    return copy >= 0 && (file_copy_rest(original, copy) || fault_from_errno(error, target));
}
