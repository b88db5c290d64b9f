/* Puts the hook into a client's settings for the project. */
#pragma once

#include "box/zones/sandbox.h"
#include "hook/settings.h"

typedef struct {
    path_text file; /* set as soon as it is known, for the error */
    bool was_changed;
    name_list cautions; /* in the pool of the zones */
} installation;

/* Writes `entry` into the settings, after filling in its `config` and `attempts`. The file is left
 * untouched if it holds that hook already, or cannot be understood. */
bool hook_install(sandbox *zones, hook_entry entry, installation *done, fault *error);
