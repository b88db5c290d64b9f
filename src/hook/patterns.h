/* The paths that a tool's wildcard pattern names. What it finds by searching beneath them, as `**`
 * does, is not known here. */
#pragma once

#include "hook/readings.h"

/* Adds the paths that `pattern` names, starting at the reader's folder. If the tool opens what it
 * matches, and does not only list it, each file that matches is added too. */
bool patterns_add(const path_reader *in, const char *pattern, bool opens_matches,
                  reading_list *found);
