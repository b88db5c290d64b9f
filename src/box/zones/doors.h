/* The sockets that the proxy serves for one box. Each is a door through the box's wall, and there
 * are no others. Nothing here touches the network. */
#pragma once

#include "box/zones/company_proxy.h"
#include "box/zones/secrets.h"

typedef enum {
    DOOR_PROXY,     /* takes HTTP and SOCKS5, and leads to the listed hosts */
    DOOR_SECRET,    /* takes HTTP, and leads to a secret's service */
    DOOR_LISTED,    /* leads to the same address and port on the host's loopback */
    DOOR_PUBLISHED, /* is on the host's loopback, and leads into the box */
} door_kind;

enum { DOOR_PASS_BYTES = 16 };

typedef struct {
    door_kind kind;
    host_port at;    /* with port 0, the kernel chooses one, which is then written here */
    bool is_on_host; /* it listens on the host's loopback, and not on the box's */
    int listener;    /* -1 until it is opened */

    unsigned port_in_box; /* for DOOR_PUBLISHED */
    usable_secret secret; /* for DOOR_SECRET */

    /* Every user of the machine can reach a secret's door that is on the host. Requests there must
     * start with this path, which only the box is told. It is empty for any other door. */
    char pass[1 + 2 * DOOR_PASS_BYTES + 1];
} door;

/* All the doors of one box, and the company's proxy beyond them. Zeroed, it has no doors. */
typedef struct {
    door *each;
    size_t count;
    company_network company;
} door_list;

/* Refuses an agent whose secrets and ports cannot hold together, whatever the caller's variables
 * are. */
bool doors_check_agent(const sandbox *zones, const agent_settings *agent, fault *error);

/* Lists the agent's doors, none of them open yet. Fails if a key or a company's proxy is missing
 * from the caller's variables, or if the mode cannot have such doors. */
bool doors_plan(const sandbox *zones, const agent_settings *agent, arena *pool, door_list *doors,
                fault *error);

/* Adds the address of a secret's door, to which the paths of `allow` are added. */
void door_add_address(buffer *out, const door *entrance);
