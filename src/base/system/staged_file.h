/* A private file that gets its name only once it is complete. */
#pragma once

#include "base/error.h"

typedef struct {
    int descriptor;
    bool has_name;
    buffer temporary_path;
} staged_file;

/* Starts a file in `folder`. Whatever this returns, the caller ends with staged_file_close(). */
bool staged_file_open(staged_file *file, span folder, fault *error);

/* Starts a file in the folder of `path`, and writes `contents` to it. */
bool staged_file_fill(staged_file *file, const char *path, span contents, fault *error);

/* Puts the file at `path`, in the same folder, in place of what was there. */
bool staged_file_commit(staged_file *file, const char *path, fault *error);

/* These wait until a power cut can no longer undo the contents of the file, or its commit to
 * `path`. */
bool staged_file_sync(const staged_file *file, fault *error);
bool staged_file_sync_name(const char *path, fault *error);

/* Removes the file unless it was committed. */
void staged_file_close(staged_file *file);
