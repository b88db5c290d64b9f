/* The places that the box makes for itself. */
#pragma once

#include "box/zones/path.h"

#define BOX_FOLDER "/vetbox"

/* The agent's home. It is not at the path of the caller's home, because Landlock's grant on it
 * would flow down to a project beneath. */
#define BOX_HOME BOX_FOLDER "/home"

/* A writable folder that the supervisor reads once the box is dead. */
#define BOX_OUTBOX BOX_FOLDER "/outbox"

/* The files in the outbox that have a meaning, and the variables that name them. */
#define OUTBOX_GIVE_UP "give-up"
#define OUTBOX_JUNIT "junit.xml"
#define GIVE_UP_VARIABLE "VETBOX_GIVE_UP"
#define JUNIT_VARIABLE "VETBOX_JUNIT"

/* The proxy's port on the box's own loopback. It is above the ports that the kernel hands out. The
 * secrets' doors have the ports that follow it. */
enum { BOX_PROXY_PORT = 63128 };

/* The scratch folder that `path` is in, or NULL. */
static inline const char *place_scratch_above(const char *path)
{
    if (path_is_within(path, "/tmp"))
        return "/tmp";
    return path_is_within(path, "/dev/shm") ? "/dev/shm" : NULL;
}

/* True if granting `path` would cover one of the box's own places. */
static inline bool place_is_reserved(const char *path)
{
    return path_is_within("/dev", path) || path_is_within(path, "/proc") ||
           path_is_within(path, "/dev/pts") || path_is_within(path, BOX_FOLDER);
}

/* The devices that every box has, as an initialiser that ends with NULL. */
#define HARMLESS_DEVICES                                                                           \
    {"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", NULL}
