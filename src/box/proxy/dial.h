/* Opening a connection of TCP by ourselves, without a company's proxy. Each returns it, or -1. */
#pragma once

#include "box/proxy/client.h"

/* For a host that the list allows. Its name is resolved once, and the address that was judged is
 * the one that is dialled. */
int dial_listed(const name_list *hosts, const host_port *host, decision *answer);

/* For one of the agent's own servers. It leaves the thread in the box's network. */
int dial_inside(const proxy_duty *duty, const host_port *host);
