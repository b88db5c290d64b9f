/* What a client does that the hook cannot see or prevent. */
#pragma once

#include "box/zones/sandbox.h"
#include "hook/clients.h"

/* Adds a sentence for each caution about every client whose settings, at the project's root, call
 * the hook for `agent`. Returns false when memory runs out. */
bool hook_find_cautions(const sandbox *zones, const agent_settings *agent, arena *pool,
                        name_list *cautions);
