/* The entries of `hide` that have wildcards. `*`, `?` and `[]` stay within one name, and match a
 * leading dot too. `**` stands for any number of folders. */
#pragma once

#include "box/zones/plan.h"

/* True if `path`, or a folder above it, matches one of those entries. */
bool hidden_matches(const sandbox *zones, const char *path);

/* True if a hidden entry of the plan covers `path`, or a pattern matches it. */
bool hidden_covers(const plan *reach, const char *path);

/* Adds a hidden entry for each match that exists now. */
void hidden_add_matches(plan *reach);
