/* The scripts that a verifying command starts, such as the one in `sh checks/all.sh`. A change that
 * rewrites one of those chooses its own result, whatever the file is called. */
#pragma once

#include "box/zones/sandbox.h"

/* Adds the command's scripts to `found`, as it spells them. Returns false when memory runs out. */
bool scripts_find(const verify_settings *command, arena *pool, name_list *found);

/* Whether one of them may be the file at `path`. The command may change its folder on the way, so
 * only the ends of the two paths are compared. */
bool scripts_lead_to(const name_list *scripts, const char *path);
