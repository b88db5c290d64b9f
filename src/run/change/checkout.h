/* A folder that holds the files of a tree and nothing else. It is kept between runs, since writing
 * every file anew is most of the cost of a change to a large repository.
 *
 * Each file that git wrote has a stamp: its inode and times, with the id of its contents. No writer
 * can set a file's time of change, so a file that still has its stamp is what git wrote. */
#pragma once

#include "run/change/tracked.h"

/* The caller sets `folder`, `least` and `must_look_new`, and ends with checkout_free(). It must not
 * move. */
typedef struct {
    const char *folder;
    file_standing least; /* it holds only files of at least this standing */
    bool must_look_new;  /* files get new times, so that tools do not trust the user's builds */
    arena pool;
    hash_map stamps;
    uint64_t attributes; /* stands for the tree's attributes, which decide how git writes a file */
} checkout;

/* Brings the folder to `files`, which the index of `git` must hold. */
bool checkout_update(checkout *self, git_setting git, const tracked_files *files, fault *error);

/* False until an update has finished, in this run or an earlier one. */
bool checkout_exists(const checkout *self);

/* True if the file at the absolute `path` is as the last update left `file`. */
bool checkout_is_untouched(const checkout *self, const tracked_file *file, const char *path);

void checkout_free(checkout *self);
