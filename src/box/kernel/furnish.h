/* What every box has, whatever its plan: devices, /proc, scratch space, a home and made-up files.
 */
#pragma once

#include "box/kernel/inside.h"

/* Adds all of those to the new root. */
bool furnish_root(const box *self, int root, fault *error);

/* Mounts the host's `source` at `path` in the new root. */
bool furnish_from_host(int root, const char *source, const char *path, unsigned attributes);
