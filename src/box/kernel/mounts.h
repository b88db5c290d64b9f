/* Mounting by descriptor, so that no path is looked up twice and no link is followed. Each returns
 * false, or -1, with errno set. Paths in the new root are absolute, as they will be in the box. */
#pragma once

#include "box/kernel/inside.h"

#include <linux/mount.h>

#define MOUNT_PLAIN (MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV)

/* A new, detached file system. `options` holds names and values in turn, and ends with NULL. The
 * value of a flag is NULL. */
int mount_new(const char *type, const char *const *options, unsigned attributes);

/* A detached copy of the tree at `source`, with `attributes` added throughout. */
int mount_copy(int source, unsigned attributes);

bool mount_make_read_only(int mount);

/* Attaches `mount` over what is at `path`. */
bool mount_attach(int root, const char *path, int mount);
bool mount_attach_at(int point, int mount);

/* Make what is missing of `path`, and fail if a link stands on the way. */
bool mount_make_point(int root, const char *path, bool is_folder);
bool mount_make_link(int root, const char *path, const char *target);
