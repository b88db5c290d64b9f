/* The settings of a gated change, from [agents.NAME.change] or from flags. */
#pragma once

#include "box/zones/sandbox.h"
#include "model/settings.h"

/* Reads the table `members` into `agent->change`. It does nothing if there is no such table. */
bool config_read_change(settings_reader *in, const value *members, agent_settings *agent);

/* Hides each path that a verifying command reveals, since only that command may read it. `change`
 * may be NULL. */
bool config_hide_revealed(sandbox *zones, const change_settings *change, fault *error);

/* Sets `agent->change` for a run with no file. Each of `lines` is a verifying command, and `policy`
 * may be NULL. */
bool config_change_from_flags(const name_list *lines, const char *policy, arena *pool,
                              agent_settings *agent, fault *error);
