/* Where the keeper of an agent's box listens: a socket in the user's state folder. */
#pragma once

#include "box/zones/sandbox.h"

/* Works out the socket's path from the agent's name and the configuration's path, which is looked
 * for if `config` is NULL. The file is not read, so a box can be stopped even if it does not
 * load. */
bool keeper_find_address(const char *config, const char *agent, char *const *environment,
                         path_text *address, fault *error);

/* Both return a socket, or -1 with errno set. Listening fails with EADDRINUSE if a keeper is
 * there. */
int keeper_listen(const char *address);
int keeper_connect(const char *address);

/* Removes the socket if no keeper listens on it. */
void keeper_remove_if_dead(const char *address);
