#include "box/zones/git_files.h"

#include "base/pieces.h"
#include "base/system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Only Linux can open a folder that may be entered but not listed. */
#ifdef O_PATH
enum { AS_FOLDER = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC };
#else
enum { AS_FOLDER = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC };
#endif

static int open_step(int folder, span step, bool may_make)
{
    char name[NAME_MAX + 1];
    if (step.length >= sizeof name || span_is(step, ".."))
        return -1;
    snprintf(name, sizeof name, "%.*s", (int)step.length, step.bytes);
    if (may_make)
        mkdirat(folder, name, 0777);
    return openat(folder, name, AS_FOLDER);
}

int git_open_folder(int base, span path, bool may_make)
{
    int folder = openat(base, span_take(&path, "/") ? "/" : ".", AS_FOLDER);
    while (folder >= 0 && path.length) {
        SCOPED_DESCRIPTOR above = folder;
        folder = open_step(above, span_take_until(&path, '/'), may_make);
    }
    return folder;
}

static int open_parent(int base, const char *path, bool may_make)
{
    return git_open_folder(base, span_between(path, file_base_name(path)), may_make);
}

int git_open_file(int base, const char *path, int flags)
{
    SCOPED_DESCRIPTOR folder = open_parent(base, path, false);
    int file = folder < 0 ? -1
                          : openat(folder, file_base_name(path),
                                   flags | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0666);
    struct stat status;
    if (file < 0 || (fstat(file, &status) == 0 && S_ISREG(status.st_mode)))
        return file;
    close(file);
    return -1;
}

bool git_read_file(int base, const char *path, size_t most, buffer *contents)
{
    SCOPED_DESCRIPTOR file = git_open_file(base, path, O_RDONLY);
    buffer_clear(contents);
    if (file >= 0 && file_read_rest(file, most, contents) == FILE_READ && !contents->failed)
        return true;
    buffer_clear(contents);
    return false;
}

path_text git_read_line(int folder, const char *path)
{
    path_text line = {""};
    SCOPED_DESCRIPTOR file = git_open_file(folder, path, O_RDONLY);
    ssize_t length = file < 0 ? -1 : read(file, line.text, sizeof line.text);
    bool is_whole = length > 0 && (size_t)length < sizeof line.text;
    line.text[is_whole ? strcspn(line.text, "\r\n") : 0] = '\0';
    return line;
}

bool git_wait_to_retry(size_t *tries)
{
    enum { MOST_TRIES = 50, PAUSE_NANOSECONDS = 5 * 1000 * 1000 };
    if (++*tries == MOST_TRIES)
        return false;
    nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    return true;
}

bool git_lock_take(git_lock *lock, int base, const char *path)
{
    const char *name = file_base_name(path);
    *lock = (git_lock){.folder = open_parent(base, path, true), .descriptor = -1};
    snprintf(lock->name, sizeof lock->name, "%s", name);
    if (lock->folder < 0 || (size_t)snprintf(lock->lock_name, sizeof lock->lock_name, "%s.lock",
                                             name) >= sizeof lock->lock_name)
        return false;
    size_t tries = 0;
    do
        lock->descriptor =
            openat(lock->folder, lock->lock_name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    while (lock->descriptor < 0 && errno == EEXIST && git_wait_to_retry(&tries));
    return lock->descriptor >= 0;
}

bool git_lock_commit(git_lock *lock, span contents, const struct timespec *modified)
{
    if (!file_write_all(lock->descriptor, contents) ||
        (modified && futimens(lock->descriptor, (struct timespec[]){*modified, *modified}) != 0) ||
        renameat(lock->folder, lock->lock_name, lock->folder, lock->name) != 0)
        return false;
    close(lock->descriptor);
    lock->descriptor = -1;
    return true;
}

void git_unlock(git_lock *lock)
{
    if (lock->descriptor >= 0)
        unlinkat(lock->folder, lock->lock_name, 0);
    close_descriptor(&lock->descriptor);
    close_descriptor(&lock->folder);
}

bool git_replace_file(int base, const char *path, span contents)
{
    git_lock lock;
    bool ok = git_lock_take(&lock, base, path) && git_lock_commit(&lock, contents, NULL);
    git_unlock(&lock);
    return ok;
}
