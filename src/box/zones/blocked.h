/* The programs that no agent may start. */
#pragma once

#include "box/zones/plan.h"

/* `name` has no folders before it. */
bool blocked_has(const sandbox *zones, span name);

/* Adds a mask for each one that is installed. */
void blocked_add_masks(plan *reach);
