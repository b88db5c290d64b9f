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

/* `name` under `folder`, or empty if that is too long, which no call to the system accepts. */
path_text path_join(const char *folder, const char *name);
path_text path_parent(const char *path);
path_text path_copy(const char *path);

/* False only if the open folder `folder` surely holds nothing called `name`. To ask one folder for
 * many names, this is quicker than looking up each whole path. `folder` may be -1. */
bool path_may_be_in(int folder, const char *name);

/* Sees each step before the last is reached: a link with its target, or with NULL a folder that
 * `..` leaves. Returning false, with the error set, ends the resolution. */
typedef struct {
    bool (*see)(void *context, const char *step, const char *target, fault *error);
    void *context;
} path_watcher;

/* Follows links, dangling ones too, and `..`. What does not exist is taken as written. A relative
 * path starts at `base`, which must be resolved. `watcher` may be NULL. */
bool path_resolve(const char *base, const char *path, const path_watcher *watcher,
                  path_text *resolved, fault *error);

/* The same in the file system whose root is the descriptor `root`, as far as it can be done. */
void path_resolve_under(int root, const char *base, const char *path, bool follows_last,
                        path_text *resolved);

/* The start of a regular file, without following a link at the end and without waiting, since an
 * agent may have put anything there. Returns false if there is no such file. */
bool path_read_start(const char *path, size_t most, buffer *contents);

/* Its first line, or empty. */
path_text path_read_line(const char *path);
