/* Git runs a repository's hooks and obeys its config later, outside the box. */
#pragma once

#include "box/zones/plan.h"

#include <time.h>

#define GIT_CONTROL "Git would run this outside the box (read-only)"

/* Freezes those files in the repository at the top of each writable folder, and shows a worktree
 * the repository that it belongs to. */
void git_add_to_plan(plan *reach);

/* The time now, by the coarse clock that stamps files. */
struct timespec git_file_clock(void);

/* What is absent cannot be frozen. Lists the control files that have changed since `start`. */
void git_find_new_control_files(plan *reach, struct timespec start, name_list *found);
