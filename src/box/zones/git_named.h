/* The files that git runs or obeys because a setting names them: the folder of core.hooksPath, the
 * program of core.fsmonitor, and included settings. They often lie in the work tree. */
#pragma once

#include "box/zones/git_repository.h"
#include "box/zones/plan.h"

/* Lists those files as absolute paths, which are not resolved and need not exist. They come from
 * the caller's own settings, and from those of the repositories that this agent can write in. */
void git_list_named_paths(plan *reach, name_list *paths);
