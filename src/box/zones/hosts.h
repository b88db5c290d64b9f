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

/* Adds `name:port` as host_parse() reads it. */
void host_add_text(buffer *out, const host_port *host);

/* Fails unless `entry` can stand in `network`. An entry is a host as host_parse() reads it, which
 * may start with `*.` for any name beneath it, or a range such as `10.2.0.0/16`, which may end with
 * a port too. */
bool hosts_check_entry(const char *entry, fault *error);

/* True if one of the entries lists the host and its port. An entry without a port means ports 80
 * and 443. */
bool hosts_allow(const name_list *entries, const host_port *wanted);

/* True if the proxy may dial `address`, to which a listed name resolved. Whoever controls the name
 * could point it at the user's own network, so an address that is not public must be listed itself,
 * or lie in a listed range. A range without a port serves any port here, since the name's own entry
 * has settled that. */
bool hosts_allow_address(const name_list *entries, const host_port *address);

/* True for `localhost` and the addresses of the loopback, or for entries that list one. */
bool host_is_loopback(const host_port *host);
bool hosts_have_loopback(const name_list *entries);

/* True if the entry is one address of the loopback, as opposed to a name or a range. */
bool hosts_entry_is_loopback_address(const char *entry, host_port *address);

/* True if `list`, a value of NO_PROXY, names the host. There, a name covers all beneath it, an
 * entry without a port covers every port, and `*` covers everything. */
bool hosts_bypass(const char *list, const host_port *wanted);

/* An entry of `ports` is `PORT` or `HOST_PORT:BOX_PORT`. */
typedef struct {
    unsigned on_host, in_box;
} published_port;

bool published_port_parse(const char *entry, published_port *ports, fault *error);
