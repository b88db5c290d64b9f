/* The files in which package managers keep passwords and tokens beside an installed toolchain. */
#pragma once

#include "box/zones/plan.h"

/* Adds to `found` the files of credentials that exist in `folder`, which must be resolved. */
void credentials_find(plan *reach, const char *folder, name_list *found);

/* False if `path` cannot be such a file, wherever the toolchains lie. */
bool credentials_may_be(const char *path);
