/* Finds the folders in which git keeps a repository, by looking at the files alone. */
#pragma once

#include "box/zones/sandbox.h"

/* The folders of a repository, all resolved. `own` and `common` differ only for a linked
 * worktree. */
typedef struct {
    path_text top;    /* of the work tree */
    path_text own;    /* holds HEAD and the index */
    path_text common; /* holds the objects, the refs, the configuration and the hooks */
} git_repository;

/* Finds the repository whose work tree starts at `top`, as git would. An agent may have aimed any
 * step of the way. */
bool git_repository_at(const char *top, git_repository *found);

/* The same for the nearest work tree at or above `folder`. */
bool git_repository_around(const char *folder, git_repository *found);

/* True for a linked worktree whose repository points back at it, and is beyond every agent's reach.
 * Only then can it be trusted, since an agent may have written the worktree's `.git`. */
bool git_repository_is_true_worktree(const sandbox *zones, const git_repository *repository);

/* Reads the path from a `.git` that is a file, and names the real folder. Returns false if it is no
 * such file. */
bool git_read_pointer(const char *file, path_text *written);

/* True if git could take `path` for a repository's folder, or if it cannot be searched. */
bool git_is_folder(const char *path);

/* True if the file has a section that git's config has, or if memory runs out. */
bool git_looks_like_config(const char *path);
