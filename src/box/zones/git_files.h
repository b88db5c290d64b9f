/* Reading and writing in a git folder from outside the box. An agent may be at work there, so each
 * path starts at an open folder, and no link on it is followed. */
#pragma once

#include "base/buffer.h"
#include "base/path_text.h"

#include <limits.h>
#include <time.h>

/* Opens a folder beneath `base`, making what is missing of it if `may_make`. Returns -1 if it
 * cannot. With the base AT_FDCWD, the path must be absolute. */
int git_open_folder(int base, span path, bool may_make);

/* Opens a regular file beneath `base` with the flags of open(). Returns -1 if it cannot. */
int git_open_file(int base, const char *path, int flags);

/* Replaces `contents` with the whole file. Returns false, and leaves it empty, if that is absent,
 * unreadable or longer than `most`. */
bool git_read_file(int base, const char *path, size_t most, buffer *contents);

/* The first line of a small file in a git folder, or empty. */
path_text git_read_line(int folder, const char *path);

/* Git changes a file by making NAME.lock beside it, filling that, and renaming it to NAME. Whoever
 * made that lock is the only one who may change the file. */
typedef struct {
    int folder, descriptor;
    char name[NAME_MAX + 1], lock_name[NAME_MAX + 1];
} git_lock;

/* Takes the lock of the file at `path`, and waits a moment if another process holds it. Whatever
 * this returns, the caller ends with git_unlock(). */
bool git_lock_take(git_lock *lock, int base, const char *path);

/* Puts the new contents in place. `modified` is their time, or NULL for now. */
bool git_lock_commit(git_lock *lock, span contents, const struct timespec *modified);

void git_unlock(git_lock *lock);

/* Takes the lock, commits and unlocks. */
bool git_replace_file(int base, const char *path, span contents);

/* Sleeps between two tries for a lock. Returns false once `*tries` says that it is time to stop. */
bool git_wait_to_retry(size_t *tries);
