/* Gets a plan ready for a box, by looking at what exists on disk now. A plan that has been through
 * layout_finish() is called finished. */
#pragma once

#include "box/zones/plan.h"

/* Makes the folders that the plan needs on the host: the territory, those of write_access, the
 * kept home, and those that could not be locked if they were absent: hooks, releases, traces and
 * the framework. */
bool layout_make_folders(const plan *reach, fault *error);

/* Adds what has to be searched for, drops the entries that would change nothing, and sorts the rest
 * so that each comes after those above it. In mode landlock, refuses what that cannot keep. */
bool layout_finish(plan *reach, fault *error);

/* True if a read-only folder lies in scratch space, whose Landlock grant then reaches it. */
bool layout_reads_under_scratch(const plan *reach);
