#pragma once

#include "box/zones/plan.h"

/* Lists the ways round a finished plan that its owner should know of. */
void warnings_find(plan *reach, name_list *found);
