/* The files that a patch of Codex's would add, update, move or delete. */
#pragma once

#include "base/error.h"
#include "base/names.h"

/* Adds their paths to `files`. Fails if the patch names no file, or has a heading that is not
 * known. */
bool patch_list_files(const char *patch, arena *pool, name_list *files, fault *error);

/* Codex also takes a patch as the shell command `apply_patch`. Adds no file if `line` is another
 * command. */
bool patch_list_files_in_command(const char *line, arena *pool, name_list *files, fault *error);
