/* This folder makes the gate into a WebAssembly module. Start with this file, which is what the
 * module asks of the JavaScript that runs it. js/src/wasm/imports.ts answers.
 *
 * The gate is written for POSIX. host_files.c, host_folders.c and host_system.c define the few
 * POSIX functions that it calls in terms of these imports, and posix.h gives those their own names,
 * so the module needs no WASI runtime. A path reaches the host just as it was typed, which lets a
 * path of Windows work. A result below zero is a negated errno. */
#pragma once

#include <errno.h>
#include <stddef.h>

#define FROM_HOST(name) __attribute__((import_module("host"), import_name(name)))

typedef enum { HOST_READ, HOST_WRITE, HOST_CREATE_PRIVATE } host_opening;

/* What stat() tells of a file. Doubles hold every size, and every number that Node gives a file or
 * a device. */
typedef struct {
    double mode, size, device, inode;
} host_status;

FROM_HOST("open") int host_open(const char *path, host_opening how);
FROM_HOST("open_scratch") int host_open_scratch(void); /* a file in memory, with no name */
FROM_HOST("read") int host_read(int descriptor, void *into, size_t most);
FROM_HOST("write") int host_write(int descriptor, const void *bytes, size_t length);
FROM_HOST("seek") double host_seek(int descriptor, double offset, int whence);
FROM_HOST("sync") int host_sync(int descriptor);
FROM_HOST("share") int host_share(int descriptor); /* gives it the mode of any new file */
FROM_HOST("close") int host_close(int descriptor);
FROM_HOST("is_terminal") int host_is_terminal(int descriptor);
FROM_HOST("descriptor_status") int host_descriptor_status(int descriptor, host_status *status);
FROM_HOST("path_status") int host_path_status(const char *path, int follows, host_status *status);

FROM_HOST("make_folder") int host_make_folder(const char *path);
FROM_HOST("rename") int host_rename(const char *from, const char *to);
FROM_HOST("remove") int host_remove(const char *path);

/* Each gives a descriptor from which to read texts that end in a NUL: the names in a folder, or
 * the path of the current one. */
FROM_HOST("open_listing") int host_open_listing(const char *path);
FROM_HOST("open_current_folder") int host_open_current_folder(void);

/* Seconds since 1970 on the user's own clock, since the module knows no time zones. */
FROM_HOST("local_seconds") double host_local_seconds(void);
FROM_HOST("steady_milliseconds") double host_steady_milliseconds(void);
FROM_HOST("fill_randomly") void host_fill_randomly(void *into, size_t length);

/* Turns a result of the host's into one of POSIX's. */
static inline int host_result(int result)
{
    if (result >= 0)
        return result;
    errno = -result;
    return -1;
}
