/* The projects of a schedule's tree, whichever sort of file that came from. */
#pragma once

#include "base/hash_map.h"
#include "model/value.h"

/* Returns the list of projects, which is never empty: a schedule that lists none is itself its only
 * project. */
value tree_projects(const value *root);

/* The `project` of a project or of a task. It is empty unless that is text. */
span tree_project_name(const value *holder);

/* Makes a map from the name of each of those projects to the project. Returns false when memory
 * runs out. */
bool tree_index_projects(hash_map *by_name, const value *root, arena *pool);
