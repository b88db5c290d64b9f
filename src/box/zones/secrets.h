/* Keys that stay outside the box. The agent calls a plain address on its loopback, and the proxy
 * adds the key on the way to the real service. This file knows the settings, and box/proxy does the
 * serving. */
#pragma once

#include "box/zones/sandbox.h"
#include "box/zones/web_address.h"

/* What the key's variable holds inside the box. */
#define SECRET_STAND_IN "vetbox-keeps-this-key-outside"

/* A shorter value, such as "1" or "true", is no secret, and is part of any text. */
enum { SHORTEST_SECRET = 6 };

/* The built-in service with that name, or NULL. */
const secret_settings *secret_built_in(const char *name);

/* The configuration's secret with that name, or else the built-in one. NULL, with `error` set, if
 * there is none. */
const secret_settings *secret_find(const sandbox *zones, const char *name, fault *error);

/* Each of these fails unless its setting of a table [secrets.NAME] is usable. */
bool secret_check_url(const char *url, fault *error);
bool secret_check_header(const char *header, fault *error);

/* Refuses an agent whose secrets are unknown, share a variable, or are undone by its `env`. */
bool secrets_check_agent(const sandbox *zones, const agent_settings *agent, fault *error);

/* A secret with what the caller's variables add to it. It borrows from them. */
typedef struct {
    const secret_settings *settings;
    const char *key;
    web_address service;
} usable_secret;

/* Finds a secret's key and service in the caller's variables. Fails if the key is not set, or
 * cannot stand in a header. */
bool secret_make_usable(const sandbox *zones, const char *name, usable_secret *secret,
                        fault *error);

/* Calls `take` with the name and value of each variable that holds a key of the agent's secrets. */
typedef void key_taker(void *context, const char *variable, const char *key);
void secrets_for_each_key(const sandbox *zones, const agent_settings *agent, key_taker *take,
                          void *context);

/* The name of the variable whose key is a part of `text`, or NULL. */
const char *secrets_find_key_in(const sandbox *zones, const agent_settings *agent,
                                const char *text);
