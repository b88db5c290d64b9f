/* What a box cannot keep from an agent in this project, such as a hidden file that git tracks. */
#pragma once

#include "box/zones/plan.h"

/* Adds a sentence to `found` for each way round a finished plan that its owner should know of. */
void warnings_find(plan *reach, name_list *found);
