/* What git in the box gets of the caller's own settings. */
#pragma once

#include "box/zones/made_up.h"
#include "box/zones/plan.h"

/* Makes up a configuration with the caller's name, address and ignore rules, which also keeps git
 * away from what is hidden or frozen. Returns its path. */
const char *git_make_up_settings(const plan *reach, made_up_files *files);
