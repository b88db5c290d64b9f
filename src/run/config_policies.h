#pragma once

#include "box/zones/sandbox.h"

/* Resolves the policy of every agent's outputs, and makes all that they rest on unwritable for all
 * agents. `zones` must be settled. */
bool config_freeze_policies(sandbox *zones, fault *error);
