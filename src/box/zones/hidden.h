/* The entries of `hide` that have wildcards. `*`, `?` and `[]` stay within one name, and match a
 * leading dot too. `**` stands for any number of folders. */
#pragma once

#include "box/zones/plan.h"

/* True if `path` or a folder above it matches. */
bool hidden_matches(const sandbox *zones, const char *path);

/* Adds an entry for each match that exists now. */
void hidden_add_matches(plan *reach);
