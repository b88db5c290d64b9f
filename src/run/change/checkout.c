#include "run/change/checkout.h"

#include "base/limits.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/folder.h"
#include "box/zones/walk.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file's stamp. It has no padding, so its bytes serve as its key. The stamps are stored beside
 * the folder as they lie in memory. A damaged one matches no file, and that file is written
 * again. */
typedef struct {
    uint64_t inode, size, attributes, mode;
    int64_t changed_seconds, changed_nanoseconds;
    char id[64];
} stamp;

static stamp stamp_of(const checkout *self, const tracked_file *file, const struct stat *status)
{
    stamp made = {
        .inode = status->st_ino,
        .size = (uint64_t)status->st_size,
        .attributes = self->attributes,
        .mode = (uint64_t)file->mode << 32 | status->st_mode,
        .changed_seconds = status->st_ctim.tv_sec,
        .changed_nanoseconds = status->st_ctim.tv_nsec,
    };
    memcpy(made.id, file->id.bytes,
           file->id.length < sizeof made.id ? file->id.length : sizeof made.id);
    return made;
}

static bool has_stamp(const checkout *self, const tracked_file *file, const struct stat *status)
{
    stamp found = stamp_of(self, file, status);
    return hash_map_get(&self->stamps, (span){(const char *)&found, sizeof found}) != NULL;
}

bool checkout_is_untouched(const checkout *self, const tracked_file *file, const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && has_stamp(self, file, &status);
}

static bool take_stamps(checkout *self, span stored)
{
    arena_free(&self->pool);
    if (!hash_map_init(&self->stamps, &self->pool, stored.length / sizeof(stamp)))
        return false;
    for (size_t at = 0; at + sizeof(stamp) <= stored.length; at += sizeof(stamp)) {
        const void **slot = hash_map_slot(&self->stamps, (span){stored.bytes + at, sizeof(stamp)});
        if (!slot)
            return false;
        *slot = self;
    }
    return true;
}

static path_text stamps_path(const checkout *self)
{
    path_text path;
    snprintf(path.text, sizeof path.text, "%s.stamps", self->folder);
    return path;
}

bool checkout_exists(const checkout *self)
{
    return access(stamps_path(self).text, F_OK) == 0;
}

static bool load_stamps(checkout *self, fault *error)
{
    buffer stored = {0};
    if (file_read_all(stamps_path(self).text, LIMIT_DOCUMENT_BYTES, &stored) != FILE_READ)
        buffer_clear(&stored);
    bool ok = take_stamps(self, buffer_span(&stored));
    buffer_free(&stored);
    return ok || fault_out_of_memory(error);
}

static uint64_t sum_attributes(const tracked_files *files)
{
    uint64_t sum = 0;
    for (const tracked_file *file = files->each; file < files->each + files->count; file++)
        if (strcmp(file_base_name(file->path), ATTRIBUTES_NAME) == 0)
            sum += (uint64_t)hash_map_hash(file->id) * (hash_map_hash(span_of(file->path)) | 1);
    return sum;
}

typedef struct {
    checkout *self;
    const tracked_files *files;
    bool *is_present; /* for each of `files` */
    buffer stamps;
    struct timespec newest;
    const char *stuck; /* a path that could not be cleared away */
    arena pool;
} update;

static bool is_later(struct timespec a, struct timespec b)
{
    return a.tv_sec > b.tv_sec || (a.tv_sec == b.tv_sec && a.tv_nsec > b.tv_nsec);
}

static void add_stamp(update *job, const tracked_file *file, const struct stat *status)
{
    stamp made = stamp_of(job->self, file, status);
    buffer_add(&job->stamps, (span){(const char *)&made, sizeof made});
    job->newest = is_later(status->st_ctim, job->newest) ? status->st_ctim : job->newest;
    job->is_present[file - job->files->each] = true;
}

static bool make_look_new(const char *path, struct stat *status)
{
    return utimensat(AT_FDCWD, path, NULL, AT_SYMLINK_NOFOLLOW) == 0 && lstat(path, status) == 0;
}

static bool keeps(update *job, const char *path, found_kind kind)
{
    const checkout *self = job->self;
    const char *name = path + strlen(self->folder) + 1;
    if (kind == FOUND_FOLDER)
        return tracked_has_folder(job->files, name, self->least) && chmod(path, 0755) == 0;
    const tracked_file *file = tracked_find(job->files, name);
    struct stat status;
    if (!file || file->standing < self->least || lstat(path, &status) != 0 ||
        !has_stamp(self, file, &status) || (self->must_look_new && !make_look_new(path, &status)))
        return false;
    add_stamp(job, file, &status);
    return true;
}

/* Removes all that is not a stamped file or a real folder of the tree. Git can then meet no link of
 * an agent's when it writes. */
static bool keep_or_remove(void *context, const char *path, found_kind kind)
{
    update *job = context;
    if (kind != FOUND_OPAQUE && keeps(job, path, kind))
        return true;
    if ((kind == FOUND_OPAQUE || !folder_remove(path)) && !job->stuck)
        job->stuck = arena_string(&job->pool, span_of(path));
    job->stamps.failed |= kind == FOUND_OPAQUE && !job->stuck;
    return false;
}

static bool clear_away(update *job, fault *error)
{
    const char *folder = job->self->folder;
    if (!file_make_folders(folder, error) ||
        (chmod(folder, 0755) != 0 && !fault_from_errno(error, folder)))
        return false;
    walk_folder(folder, keep_or_remove, job);
    if (job->stamps.failed)
        return fault_out_of_memory(error);
    return !job->stuck || fault_set(error, "cannot clear away %s; remove the folder %s", job->stuck,
                                    path_parent(folder).text);
}

static bool is_lacking(const update *job, size_t index)
{
    return job->files->each[index].standing >= job->self->least && !job->is_present[index];
}

static bool write_lacking(update *job, git_setting git, fault *error)
{
    const tracked_files *files = job->files;
    name_list paths = {0};
    for (size_t i = 0; i < files->count; i++)
        if (is_lacking(job, i) && !names_add(&paths, &job->pool, files->each[i].path))
            return fault_out_of_memory(error);
    git.folder = job->self->folder;
    bool ok = git_run_on(git, GIT_WORDS("checkout-index", "-z", "--stdin"), &paths, error);
    for (size_t i = 0; ok && i < files->count; i++) {
        struct stat status;
        if (!is_lacking(job, i))
            continue;
        if (lstat(path_join(git.folder, files->each[i].path).text, &status) != 0)
            return fault_from_errno(error, files->each[i].path);
        add_stamp(job, &files->each[i], &status);
    }
    return ok;
}

/* Waits until the kernel's clock has passed the newest stamp. A file that was changed within the
 * same tick would keep its stamp. */
static void await_next_tick(struct timespec newest)
{
    enum { MOST_MILLISECONDS = 20 };
    for (int i = 0; i < MOST_MILLISECONDS && !is_later(clock_file_time(), newest); i++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

bool checkout_update(checkout *self, git_setting git, const tracked_files *files, fault *error)
{
    update job = {.self = self, .files = files};
    job.is_present = arena_zeroed(&job.pool, files->count, sizeof *job.is_present);
    self->attributes = sum_attributes(files);
    bool ok = (job.is_present || fault_out_of_memory(error)) && load_stamps(self, error) &&
              clear_away(&job, error) && write_lacking(&job, git, error) &&
              ((!job.stamps.failed && take_stamps(self, buffer_span(&job.stamps))) ||
               fault_out_of_memory(error)) &&
              folder_put_file(stamps_path(self).text, buffer_span(&job.stamps), error);
    await_next_tick(job.newest);
    buffer_free(&job.stamps);
    arena_free(&job.pool);
    return ok;
}

void checkout_free(checkout *self)
{
    arena_free(&self->pool);
}
