/* Compilers and interpreters that lie outside the system's folders, and the programs that manage
 * their versions. */
#pragma once

#include "box/zones/plan.h"

/* Adds each manager that the caller has, and the files above the project that choose a version. */
void toolchains_add_to_plan(plan *reach);

/* Adds the names of the caller's variables that lead to a toolchain or choose its version. */
bool toolchains_add_variable_names(const plan *reach, arena *pool, name_list *names);

/* Adds a sentence for each everyday tool that needs the user's help in this box. */
bool toolchains_find_cautions(const plan *reach, arena *pool, name_list *cautions);
