#include "run/change/ignored.h"

#include "base/system/file.h"
#include "base/system/folder.h"
#include "box/zones/walk.h"
#include "run/change/workspace.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_FILES_OF_ONE = 2000, MOST_BYTES_OF_ONE = 32 << 20, MOST_FILES_OF_ALL = 10000 };

copy_allowance ignored_allowance(void)
{
    return (copy_allowance){MOST_FILES_OF_ALL};
}

typedef struct {
    size_t files, bytes, most_files;
} measure;

static bool is_small(const measure *found)
{
    return found->files <= found->most_files && found->bytes <= MOST_BYTES_OF_ONE;
}

static bool add_to_measure(void *context, const char *path, found_kind kind)
{
    measure *found = context;
    struct stat status;
    found->files++;
    if (kind == FOUND_FILE && is_small(found) && lstat(path, &status) == 0)
        found->bytes += (size_t)status.st_size;
    return is_small(found);
}

ignored_handling ignored_choose(const plan *reach, const char *path, copy_allowance *left)
{
    struct stat status;
    if (tracked_standing_of(reach, path) == FILE_UNSEEN || lstat(path, &status) != 0 ||
        strcmp(file_base_name(path), BYTECODE_FOLDER) == 0)
        return IGNORED_LEFT_OUT;
    if (!S_ISDIR(status.st_mode))
        return status.st_size > MOST_BYTES_OF_ONE ? IGNORED_READ_ONLY : IGNORED_COPIED;
    if (access(path, R_OK | X_OK) != 0)
        return IGNORED_LEFT_OUT;
    measure found = {.most_files =
                         left->files < MOST_FILES_OF_ONE ? left->files : MOST_FILES_OF_ONE};
    walk_folder(path, add_to_measure, &found);
    if (!is_small(&found))
        return IGNORED_OVERLAID;
    left->files -= found.files;
    return IGNORED_COPIED;
}

typedef struct {
    const plan *reach;
    const char *source, *target;
    fault *error;
    bool ok;
} copying;

/* What the user cannot read, and what is neither a file, a folder nor a link, is left out. */
static bool copy_one(copying *job, const char *path, const char *target)
{
    struct stat status;
    if (lstat(path, &status) != 0 || tracked_standing_of(job->reach, path) == FILE_UNSEEN)
        return false;
    if (S_ISDIR(status.st_mode))
        job->ok = file_make_folders(target, job->error);
    else if (S_ISLNK(status.st_mode) || (S_ISREG(status.st_mode) && access(path, R_OK) == 0))
        job->ok = folder_copy_file(path, target, job->error) &&
                  (utimensat(AT_FDCWD, target, (struct timespec[]){status.st_atim, status.st_mtim},
                             AT_SYMLINK_NOFOLLOW) == 0 ||
                   fault_from_errno(job->error, target));
    return job->ok && S_ISDIR(status.st_mode);
}

static bool copy_found(void *context, const char *path, found_kind kind)
{
    copying *job = context;
    return job->ok && kind != FOUND_OPAQUE &&
           copy_one(job, path, path_join(job->target, path + strlen(job->source) + 1).text);
}

bool ignored_copy(const plan *reach, const char *path, const char *target, fault *error)
{
    copying job = {reach, path, target, error, .ok = true};
    if (copy_one(&job, path, target))
        walk_folder(path, copy_found, &job);
    return job.ok;
}
