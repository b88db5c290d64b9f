/* Mounting by descriptor, so that no path is looked up twice and no link is followed. Each returns
 * false, or -1, with errno set. Paths in the new root are absolute, as they will be in the box. */
#pragma once

#include "box/kernel/inside.h"

#include <linux/mount.h>

#define MOUNT_PLAIN (MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV)

/* Makes a file system, and returns a mount of it that is not attached yet. `options` holds names
 * and values in turn, and ends with NULL. The value of a flag is NULL. */
int mount_new(const char *type, const char *const *options, unsigned attributes);

/* Returns a copy of the mounts at and beneath `source`, not attached yet, with `attributes` added
 * throughout. It fails if `source` is -1. */
int mount_copy(int source, unsigned attributes);

bool mount_make_read_only(int mount);

/* Attach `mount` over what is at `path` in the new root, or over the descriptor `point`. They fail
 * if a descriptor is -1. */
bool mount_attach(int root, const char *path, int mount);
bool mount_attach_at(int point, int mount);

/* Make an empty file or folder to mount on, or a link, with the folders that lead to it. What
 * exists already is left as it is. They fail if a link stands on the way. */
bool mount_make_point(int root, const char *path, bool is_folder);
bool mount_make_link(int root, const char *path, const char *target);
