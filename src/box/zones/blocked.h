/* The programs that no agent may start. */
#pragma once

#include "box/zones/plan.h"

/* True if the program is blocked. `name` is a bare name, with no folders before it. */
bool blocked_has(const sandbox *zones, span name);

/* Adds a mask for each blocked program in the plan's program_folders. */
void blocked_add_masks(plan *reach);
