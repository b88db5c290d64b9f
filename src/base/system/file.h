/* This folder holds everything that asks the operating system for something. Start with this file,
 * which reads and writes files. staged_file.h puts a finished file in place, folder.h copies and
 * removes whole folders, and output.h buffers a stream. errand.h and pipeline.h spread work over
 * threads. process.h starts other programs, and git.h, commit.h and signature.h run git and
 * ssh-keygen through it. A build of the gate alone has no threads and starts no programs, and
 * plain.c stands in for those parts.
 *
 * Files are copied into memory, never mapped: their writer may still be at work, and the bytes that
 * were judged must be the bytes that are recorded. */
#pragma once

#include "base/error.h"

/* Closes `*descriptor` unless it is negative, and leaves errno as it was. */
void close_descriptor(const int *descriptor);

/* Declares a descriptor that is closed at the end of its scope, unless it is negative. */
#define SCOPED_DESCRIPTOR __attribute__((cleanup(close_descriptor))) int

/* Reads once, and adds at most `most` bytes to `into`. Returns how many it added, 0 at the end of
 * the file, or -1 with errno set. */
ptrdiff_t file_read_some(int descriptor, buffer *into, size_t most);

typedef enum {
    FILE_UNREADABLE, /* errno says why */
    FILE_TOO_LARGE,
    FILE_READ,
} file_result;

/* These read a file to its end, into `into`. The `path` "-" is standard input. */
file_result file_read_all(const char *path, size_t limit, buffer *into);
file_result file_read_rest(int descriptor, size_t limit, buffer *into);

/* These write all of `bytes`, or all that is left to read of `source`. On an error they return
 * false with errno set. */
bool file_write_all(int descriptor, span bytes);
bool file_copy_rest(int source, int target);

/* Opens a private file with no name, which vanishes when it is closed. Returns -1 on an error. */
int file_open_temporary(void);

/* Opens for reading, with "-" for standard input. The caller closes the result. */
int file_open(const char *path);

/* True if both paths are spelt alike or lead to one file. */
bool file_is_same(const char *a, const char *b);

/* Makes the folder and any that are missing above it. */
bool file_make_folders(const char *path, fault *error);

/* Returns the part of `path` after its last slash. */
const char *file_base_name(const char *path);
