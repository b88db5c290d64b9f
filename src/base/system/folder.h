/* Removing and filling folders whose contents an agent may have chosen, so no link is followed. */
#pragma once

#include "base/error.h"

/* Removes a file, or a folder with all that it holds, and follows no link. Nobody else may be at
 * work in it. Returns whether it is gone. */
bool folder_remove(const char *path);

/* Leaves an empty folder at `path`, whatever was there. */
bool folder_renew(const char *path, fault *error);

/* Makes a file hold `contents`, and makes the folders above it. */
bool folder_put_file(const char *path, span contents, fault *error);

/* Makes the folders that are missing above `path`. */
bool folder_make_above(const char *path, fault *error);

/* Copies a regular file or a link, and makes the folders above `target`. The copy is as git would
 * write it: new, and executable or not, with no other property of the original. */
bool folder_copy_file(const char *source, const char *target, fault *error);
