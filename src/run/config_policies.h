/* Keeping agents from changing the policies that judge them. */
#pragma once

#include "box/zones/sandbox.h"

/* Resolves the policy of every output and change. It makes each, with its parents and schemas,
 * read-only for all agents. `zones` must be settled. */
bool config_freeze_policies(sandbox *zones, fault *error);
