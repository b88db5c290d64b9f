#include "box/zones/doors.h"

#include "base/limits.h"
#include "box/zones/places.h"

#include <stdio.h>
#include <sys/random.h>

_Static_assert(BOX_PROXY_PORT + LIMIT_DOORS_OF_A_KIND < 65535, "each secret has a port after it");

static bool is_own_port(const agent_settings *agent, unsigned port)
{
    return port >= BOX_PROXY_PORT && port <= BOX_PROXY_PORT + agent->secrets.count;
}

/* Refuses a published port that clashes with another door. A port that led both in and out would
 * connect the proxy to itself. */
static bool check_published(const agent_settings *agent, size_t index, fault *error)
{
    published_port own;
    published_port other;
    if (!published_port_parse(agent->ports.each[index], &own, error))
        return false;
    if (is_own_port(agent, own.in_box))
        return fault_set(error, "the box's port %u is vetbox's own, and cannot be published",
                         own.in_box);
    for (size_t i = 0; i < index; i++)
        if (published_port_parse(agent->ports.each[i], &other, error) &&
            other.on_host == own.on_host)
            return fault_set(error, "the host's port %u is published twice", own.on_host);
    return (!hosts_allow(&agent->hosts, &(host_port){"127.0.0.1", own.in_box}) &&
            !hosts_allow(&agent->hosts, &(host_port){"::1", own.in_box})) ||
           fault_set(error,
                     "the box's port %u cannot be published, since network makes it lead to the "
                     "host's own",
                     own.in_box);
}

bool doors_check_agent(const sandbox *zones, const agent_settings *agent, fault *error)
{
    if (agent->secrets.count > LIMIT_DOORS_OF_A_KIND || agent->ports.count > LIMIT_DOORS_OF_A_KIND)
        return fault_set(error, "there are more secrets or ports than the limit of %d",
                         LIMIT_DOORS_OF_A_KIND);
    if (agent->ports.count && agent->has_host_network)
        return fault_set(error,
                         "with the network \"host\", the box's ports are the host's already, "
                         "so none can be published");
    for (size_t i = 0; i < agent->ports.count; i++)
        if (!check_published(agent, i, error))
            return false;
    return secrets_check_agent(zones, agent, error);
}

static door *add_door(door_list *doors, door_kind kind, unsigned port)
{
    door *added = &doors->each[doors->count++];
    *added = (door){kind, {"127.0.0.1", port}, .listener = -1};
    return added;
}

static bool choose_pass(door *entrance, fault *error)
{
    unsigned char bytes[DOOR_PASS_BYTES];
    if (getentropy(bytes, sizeof bytes) != 0)
        return fault_from_errno(error, "cannot draw random bytes");
    entrance->pass[0] = '/';
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(entrance->pass + 1 + 2 * i, 3, "%02x", bytes[i]);
    return true;
}

static bool add_secrets(const sandbox *zones, const agent_settings *agent, door_list *doors,
                        fault *error)
{
    for (unsigned i = 0; i < agent->secrets.count; i++) {
        bool is_on_host = agent->has_host_network;
        door *added = add_door(doors, DOOR_SECRET, is_on_host ? 0 : BOX_PROXY_PORT + 1 + i);
        added->is_on_host = is_on_host;
        if (!secret_make_usable(zones, agent->secrets.each[i], &added->secret, error) ||
            (is_on_host && !choose_pass(added, error)))
            return false;
    }
    return true;
}

/* Adds a door for a listed port of the host's loopback, unless another door has that address. The
 * listed port can then still be reached through the proxy. */
static void add_listed_port(door_list *doors, const host_port *address)
{
    for (const door *each = doors->each; each < doors->each + doors->count; each++)
        if (each->at.port == address->port && strcmp(each->at.name, address->name) == 0)
            return;
    add_door(doors, DOOR_LISTED, address->port)->at = *address;
}

static void add_listed_ports(const name_list *hosts, door_list *doors)
{
    size_t most = doors->count + LIMIT_DOORS_OF_A_KIND;
    for (size_t i = 0; i < hosts->count && doors->count < most; i++) {
        host_port address;
        if (hosts_entry_is_loopback_address(hosts->each[i], &address) && address.port)
            add_listed_port(doors, &address);
    }
}

static bool add_published(const name_list *ports, door_list *doors, fault *error)
{
    for (size_t i = 0; i < ports->count; i++) {
        published_port published;
        if (!published_port_parse(ports->each[i], &published, error))
            return false;
        door *added = add_door(doors, DOOR_PUBLISHED, published.on_host);
        added->is_on_host = true;
        added->port_in_box = published.in_box;
    }
    return true;
}

static bool check_mode(const sandbox *zones, const agent_settings *agent, fault *error)
{
    if (zones->mode == MODE_FULL || agent->has_host_network ||
        !(agent->secrets.count || agent->ports.count))
        return true;
    return fault_set(error,
                     "mode \"landlock\" has no loopback of its own for secrets or ports; use "
                     "mode \"full\", or the network \"host\"");
}

bool doors_plan(const sandbox *zones, const agent_settings *agent, arena *pool, door_list *doors,
                fault *error)
{
    size_t leading_out = agent->hosts.count + agent->secrets.count;
    size_t listed =
        agent->hosts.count < LIMIT_DOORS_OF_A_KIND ? agent->hosts.count : LIMIT_DOORS_OF_A_KIND;
    *doors = (door_list){0};
    if (!leading_out && !agent->ports.count)
        return true;
    doors->each =
        arena_zeroed(pool, 1 + agent->secrets.count + listed + agent->ports.count, sizeof(door));
    if (!doors->each)
        return fault_out_of_memory(error);
    if (agent->hosts.count)
        add_door(doors, DOOR_PROXY, BOX_PROXY_PORT);
    if (!check_mode(zones, agent, error) || !add_secrets(zones, agent, doors, error))
        return false;
    add_listed_ports(&agent->hosts, doors);
    return add_published(&agent->ports, doors, error) &&
           (!leading_out || company_network_read(zones, pool, &doors->company, error));
}

void door_add_address(buffer *out, const door *entrance)
{
    buffer_printf(out, "http://127.0.0.1:%u%s", entrance->at.port, entrance->pass);
}
