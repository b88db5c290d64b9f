/* Compilers and interpreters that lie outside the system's folders, and the programs that manage
 * their versions. */
#pragma once

#include "box/zones/plan.h"

/* Adds the names of the caller's variables that lead to a toolchain or choose its version. */
bool toolchains_add_variable_names(const plan *reach, arena *pool, name_list *names);
