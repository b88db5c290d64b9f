/* The files of one of git's trees, with what an agent may do to each. */
#pragma once

#include "base/hash_map.h"
#include "base/system/git.h"
#include "box/zones/plan.h"

enum { MODE_OF_SUBMODULE = 0160000 };

#define ATTRIBUTES_NAME ".gitattributes"

/* What an agent may do with a file, from the least to the most: nothing, read it, or change it. */
typedef enum { FILE_UNSEEN, FILE_SHOWN, FILE_IN_TERRITORY } file_standing;

typedef struct {
    const char *path; /* from the top of the work tree */
    span id;
    unsigned mode;
    file_standing standing;
} tracked_file;

/* Starts zeroed, must not move, and ends with tracked_free(). */
typedef struct {
    arena pool;
    buffer listing;
    tracked_file *each;
    size_t count;
    hash_map files;
    hash_map folders; /* each leads to the file of the highest standing beneath it */
} tracked_files;

/* Lists `tree`, whose work tree lies at `top`, for the agent of `reach`. */
bool tracked_list(tracked_files *self, git_setting git, const char *tree, const char *top,
                  const plan *reach, fault *error);

/* What the agent may do with the absolute `path`, whether or not git knows it. */
file_standing tracked_standing_of(const plan *reach, const char *path);

static inline const tracked_file *tracked_find(const tracked_files *self, const char *path)
{
    return hash_map_get(&self->files, span_of(path));
}

/* True if `path` is a folder with a file of at least that standing beneath it. */
bool tracked_has_folder(const tracked_files *self, const char *path, file_standing least);

/* True if a file or link stands at `path`, or in the place of a folder above it. */
bool tracked_blocks(const tracked_files *self, const char *path);

void tracked_free(tracked_files *self);
