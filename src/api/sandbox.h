/* What cli/library_sandbox.c needs of sandbox.c. */
#pragma once

#include "vetbox.h"

/* Like vetbox_sandbox_load(), but it falls back on the current folder as config_load_ground()
 * does. */
vetbox_sandbox *sandbox_of_ground(const char *path, vetbox_error *error);
