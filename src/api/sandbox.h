/* For the command's part of vetbox.h, which lies in cli/. */
#pragma once

#include "vetbox.h"

/* Like vetbox_sandbox_load(), for what config_load_ground() takes. */
vetbox_sandbox *sandbox_of_ground(const char *path, vetbox_error *error);
