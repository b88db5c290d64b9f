/* The settings of mise, a manager of toolchains. It keeps the versions that a user chose in the
 * same file as variables, which often hold secrets. So the box gets settings that are made up from
 * the versions alone. */
#pragma once

#include "box/zones/plan.h"

#define MISE_VARIABLE "MISE_DATA_DIR"
#define MISE_USUAL_FOLDER ".local/share/mise"

/* Where mise looks for the settings of the whole machine. */
#define MISE_SYSTEM_SETTINGS "/etc/mise/config.toml"

/* Adds those settings as TOML. Returns false, having added nothing, if the caller has no mise. */
bool mise_add_settings(const sandbox *zones, buffer *out);
