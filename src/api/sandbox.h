/* For the Python package, whose sandboxes are not files. */
#pragma once

#include "box/zones/sandbox.h"
#include "vetbox.h"

struct vetbox_sandbox {
    sandbox zones;
    arena pool;
    name_list environment; /* a copy, so that a later setenv() cannot pull it away */
};

/* Like vetbox_sandbox_load(), for what config_from_json() takes. */
vetbox_sandbox *sandbox_from_json(const char *settings, vetbox_error *error);

/* The same for what config_load_ground() takes. */
vetbox_sandbox *sandbox_of_ground(const char *path, vetbox_error *error);
