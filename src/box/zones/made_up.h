/* Read-only files that vetbox writes for one box, such as git's settings and the brief. They lie
 * together in one folder, where variables and settings lead programs to them. */
#pragma once

#include "base/buffer.h"
#include "base/names.h"

typedef struct {
    const char *path;
    span contents;
    bool is_program;
} made_up_file;

/* The made-up files of one box, which are not on disk yet. Set `pool` and `folder`, and leave the
 * rest zeroed. */
typedef struct {
    arena *pool;
    const char *folder;
    buffer each; /* of made_up_file */
    bool failed; /* memory ran out */
} made_up_files;

/* Adds a file with a copy of `contents`, and empties that buffer. A `name` that starts with a slash
 * is a whole path, which only mode full can make. Returns the path, or "" after setting `failed`.
 */
const char *made_up_add(made_up_files *files, const char *name, buffer *contents);

/* The same for a script that can be executed. */
const char *made_up_add_program(made_up_files *files, const char *name, buffer *contents);

static inline size_t made_up_count(const made_up_files *files)
{
    return files->each.length / sizeof(made_up_file);
}

static inline const made_up_file *made_up_at(const made_up_files *files, size_t index)
{
    return (const made_up_file *)files->each.bytes + index;
}
