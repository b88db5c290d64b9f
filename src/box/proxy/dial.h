/* Opening a TCP connection directly, without a company's proxy. Each function returns it, or -1. */
#pragma once

#include "box/proxy/client.h"

/* Connects to a host that the list allows. Its name is resolved once, so the address that was
 * checked is the one that is dialled. */
int dial_listed(const name_list *hosts, const host_port *host, decision *answer);

/* Connects to one of the agent's own servers. It leaves the thread in the box's network. */
int dial_inside(const proxy_duty *duty, const host_port *host);
