/* Visits everything beneath a folder, and follows no link. */
#pragma once

#include "box/zones/path.h"

typedef enum {
    FOUND_FILE,
    FOUND_FOLDER,
    FOUND_LINK,
    FOUND_PIPE,
    FOUND_OPAQUE, /* a folder, already visited, whose contents cannot all be listed */
} found_kind;

/* Sees one path. For a folder, it returns whether to go into it. */
typedef bool (*walk_visitor)(void *context, const char *path, found_kind kind);

void walk_folder(const char *folder, walk_visitor visit, void *context);

/* The same, but it builds the paths that it visits in `path`, and so needs little stack. */
void walk_folder_at(path_text *path, walk_visitor visit, void *context);
