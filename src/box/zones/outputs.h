/* Where a gated run's files lie: outputs, policies, releases and traces. */
#pragma once

#include "box/zones/sandbox.h"

/* Resolves those paths, refuses places through which an agent could reach a release, and lists the
 * folders to freeze. The rest of `zones` must be settled. */
bool outputs_settle(sandbox *zones, fault *error);

/* Makes a file that a verdict rests on unwritable for every agent. A relative path starts at the
 * project root. */
bool outputs_freeze_input(sandbox *zones, const char *path, const char **resolved, fault *error);
