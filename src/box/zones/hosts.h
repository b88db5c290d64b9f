/* Which hosts an agent may reach. Nothing here touches the network. */
#pragma once

#include "base/error.h"
#include "base/names.h"

typedef struct {
    char name[256]; /* in lower case; an address in its usual spelling, without brackets */
    unsigned port;  /* 0 if none was written */
} host_port;

/* Reads `name`, `name:port` or `[address]:port`. */
bool host_parse(span text, host_port *host);

/* An entry of `network` is such a host, which may start with `*.` for any name beneath it. */
bool hosts_check_entry(const char *entry, fault *error);

/* An entry without a port means ports 80 and 443. */
bool hosts_allow(const name_list *entries, const host_port *wanted);

/* For what a listed name resolved to. Whoever controls the name could point it at the user's own
 * network, so an address that is not public must be listed itself. */
bool hosts_allow_address(const name_list *entries, const host_port *address);

/* `localhost`, or an address of that kind. */
bool host_is_loopback(const host_port *host);
bool hosts_have_loopback(const name_list *entries);
