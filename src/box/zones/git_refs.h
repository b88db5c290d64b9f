/* Branches as git keeps them in files: each in a file of its own under refs/, or else as a line of
 * packed-refs. `common` is a descriptor of the folder that holds both. */
#pragma once

#include "base/buffer.h"

enum { LONGEST_PACKED_REFS = 256 << 20 };

/* An object's id in hexadecimal. It is empty if there is none. */
typedef struct {
    char text[64 + 1];
} git_id;

static inline bool git_ids_equal(git_id a, git_id b)
{
    return strcmp(a.text, b.text) == 0;
}

/* Reads an id. The result is empty unless all of `text` is one. */
git_id git_id_from(span text);

/* True for a name under refs/heads/ that is safe to use as a path. */
bool git_is_branch(const char *ref);

/* The branch that a HEAD with this line is on, as refs/heads/NAME, or NULL. */
const char *git_branch_of_head(const char *line);

/* Where the branch `ref` is, or empty. */
git_id git_ref_read(int common, const char *ref);

/* Moves a branch, under git's own lock, but only if it is still at `from`. */
bool git_ref_move(int common, const char *ref, git_id from, git_id to);

/* Adds every branch of the repository at `path` and all its other packed refs, as packed-refs. */
void git_refs_add_packed(const char *path, int common, buffer *out);
