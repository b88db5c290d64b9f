/* Reading files. They are copied, never mapped: their writer may still be at work, and the bytes
 * that were judged must be the bytes that are recorded. */
#pragma once

#include "base/error.h"

void close_descriptor(const int *descriptor);

/* Declares a descriptor that is closed at the end of its scope, unless it is negative. */
#define SCOPED_DESCRIPTOR __attribute__((cleanup(close_descriptor))) int

/* Adds up to `most` bytes. Returns how many, 0 at the end of the file, or -1 with errno set. */
ptrdiff_t file_read_some(int descriptor, buffer *into, size_t most);

typedef enum {
    FILE_UNREADABLE, /* errno says why */
    FILE_TOO_LARGE,
    FILE_READ,
} file_result;

/* Reads to the end. `path` "-" is standard input. */
file_result file_read_all(const char *path, size_t limit, buffer *into);
file_result file_read_rest(int descriptor, size_t limit, buffer *into);

/* These return false with errno set. The second copies from where `source` stands to its end. */
bool file_write_all(int descriptor, span bytes);
bool file_copy_rest(int source, int target);

/* A private file with no name, or -1. */
int file_open_temporary(void);

/* Opens for reading, with "-" for standard input. The caller closes the result. */
int file_open(const char *path);

/* True if both paths are spelt alike or lead to one file. */
bool file_is_same(const char *a, const char *b);

/* Makes the folder and any that are missing above it. */
bool file_make_folders(const char *path, fault *error);

/* What follows the last slash. */
const char *file_base_name(const char *path);
