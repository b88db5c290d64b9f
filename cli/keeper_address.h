/* Where the keeper of an agent's box listens: a socket in the user's state folder. */
#pragma once

#include "box/zones/sandbox.h"

/* It rests on the configuration's path, which may be NULL, and not on its contents. So a box can be
 * stopped even when that file no longer loads. */
bool keeper_find_address(const char *config, const char *agent, char *const *environment,
                         path_text *address, fault *error);

/* Returns a socket, or -1. The first fails with EADDRINUSE if a keeper is there. */
int keeper_listen(const char *address);
int keeper_connect(const char *address);

void keeper_remove_if_dead(const char *address);
