/* What SSH needs to reach the listed hosts, since it heeds none of the proxy's variables. */
#pragma once

#include "box/zones/made_up.h"
#include "box/zones/plan.h"

/* Makes up a configuration that sends SSH through the proxy, and a list of known hosts that holds
 * the caller's entries for the listed hosts, and no others. */
void ssh_make_up_settings(const plan *reach, made_up_files *files);
