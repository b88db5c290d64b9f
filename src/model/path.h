/* Following the path of a finding back into the tree. */
#pragma once

#include "model/value.h"

/* The node at a path such as `$.tasks[3]`, which a plugin wrote. NULL if it leads nowhere. */
const value *path_find(const value *root, span path);
