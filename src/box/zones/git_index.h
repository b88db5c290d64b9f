/* Git's index, which lists the tracked files. Only its names and one flag are understood here. */
#pragma once

#include "base/buffer.h"

enum { LONGEST_GIT_INDEX = 256 << 20 };

/* Sees each file, by its path from the top of the work tree, and whether git is told to leave it
 * alone (skip-worktree). Returns what that flag should be. */
typedef bool (*git_index_visitor)(void *context, const char *name, bool is_skipped);

/* Calls `visit` for each file of `index`. Unless `copy` is NULL, it gets the same index with the
 * flags that the visitor chose. Returns false if memory runs out, or if the index cannot be
 * understood, as a split one cannot, whose entries lie in another file. */
bool git_index_visit(span index, git_index_visitor visit, void *context, buffer *copy);
