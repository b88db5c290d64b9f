/* Absolute paths, and resolving them as the kernel does. */
#pragma once

#include "base/error.h"
#include "base/path_text.h"

/* True if `path` is `folder` or lies beneath it. Both must be resolved, or both be relative and
 * hold no dots for steps. */
bool path_is_within(const char *path, const char *folder);

static inline bool paths_overlap(const char *a, const char *b)
{
    return path_is_within(a, b) || path_is_within(b, a);
}

/* Returns `name` under `folder`. If that is too long it returns an empty path, which no call to the
 * system accepts. */
path_text path_join(const char *folder, const char *name);

/* The folder that holds `path`. The parent of the root is the root. */
path_text path_parent(const char *path);

/* Returns `path` by value, cut short if it is too long. */
path_text path_copy(const char *path);

/* False only if the open folder `folder` surely holds nothing called `name`. To ask one folder for
 * many names, this is quicker than looking up each whole path. `folder` may be -1. */
bool path_may_be_in(int folder, const char *name);

/* A callback that sees the detours of a resolution: each link, with its target, and each folder
 * that `..` leaves, with NULL. Returning false, with the error set, ends the resolution. */
typedef struct {
    bool (*see)(void *context, const char *step, const char *target, fault *error);
    void *context;
} path_watcher;

/* Resolves `path`: follows links, dangling ones too, and `..`. What does not exist is taken as
 * written. A relative path starts at `base`, which must be resolved. `watcher` may be NULL. */
bool path_resolve(const char *base, const char *path, const path_watcher *watcher,
                  path_text *resolved, fault *error);

/* Resolves a path in the file system whose root is the descriptor `root`, as far as that can be
 * done. A link at the end is followed only if `follows_last`. */
void path_resolve_under(int root, const char *base, const char *path, bool follows_last,
                        path_text *resolved);

/* Adds at most `most` bytes of a regular file to `contents`. It follows no link at the end and
 * never waits, since an agent may have put anything there. Returns false if there is no such
 * file. */
bool path_read_start(const char *path, size_t most, buffer *contents);

/* The first line of such a file, or empty. */
path_text path_read_line(const char *path);
