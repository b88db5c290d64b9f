/* A folder that holds the files of a tree and nothing else. It is kept between runs, since writing
 * every file anew is most of the cost of a change to a large repository.
 *
 * Each file that git wrote has a stamp: its inode and times, with the id of its contents. No writer
 * can set a file's time of change, so a file that still has its stamp is what git wrote. */
#pragma once

#include "run/change/tracked.h"

/* Set the first three members, and end with checkout_free(). It must not move. */
typedef struct {
    const char *folder;
    file_standing least; /* of the files that it holds */
    bool must_look_new; /* so that no tool takes what the user built from other sources for fresh */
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
