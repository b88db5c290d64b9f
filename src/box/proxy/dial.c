#include "box/proxy/dial.h"

#include "base/system/file.h"

#include <errno.h>
#include <netdb.h>
#include <sched.h>
#include <stdio.h>
#include <sys/socket.h>

enum { DIAL_SECONDS = 10 };

static int connect_to(const struct addrinfo *address)
{
    int server = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct timeval patience = {.tv_sec = DIAL_SECONDS};
    if (server >= 0 &&
        setsockopt(server, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 &&
        connect(server, address->ai_addr, address->ai_addrlen) == 0)
        return server;
    errno = errno == EINPROGRESS ? ETIMEDOUT : errno;
    close_descriptor(&server);
    return -1;
}

static int resolve(const char *name, unsigned port, struct addrinfo **addresses)
{
    char service[8];
    snprintf(service, sizeof service, "%u", port);
    struct addrinfo wanted = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    return getaddrinfo(name, service, &wanted, addresses);
}

static int dial_address(const name_list *hosts, const struct addrinfo *found, unsigned port,
                        decision *answer)
{
    host_port address = {.port = port};
    if (getnameinfo(found->ai_addr, found->ai_addrlen, address.name, sizeof address.name, NULL, 0,
                    NI_NUMERICHOST) != 0 ||
        !hosts_allow_address(hosts, &address)) {
        if (!answer->allowed)
            *answer = decision_refuse(
                ZONE_SYSTEM, "It resolves to %s, which is not public; list that address too",
                address.name);
        return -1;
    }
    int server = connect_to(found);
    *answer = server >= 0 ? decision_allow(ZONE_SYSTEM, "Named in network")
                          : proxy_failure("Cannot connect: %s", errno_text(errno));
    return server;
}

int dial_listed(const name_list *hosts, const host_port *host, decision *answer)
{
    struct addrinfo *addresses;
    int failure = resolve(host->name, host->port, &addresses);
    if (failure) {
        *answer = proxy_failure("Cannot resolve it: %s", gai_strerror(failure));
        return -1;
    }
    int server = -1;
    answer->allowed = false;
    for (const struct addrinfo *each = addresses; each && server < 0; each = each->ai_next)
        server = dial_address(hosts, each, host->port, answer);
    freeaddrinfo(addresses);
    return server;
}

int dial_inside(const proxy_duty *duty, const host_port *host)
{
    if (!host_is_loopback(host) || duty->box_network < 0 ||
        setns(duty->box_network, CLONE_NEWNET) != 0)
        return -1;
    bool is_name = strcmp(host->name, "localhost") == 0;
    const char *const names[] = {is_name ? "127.0.0.1" : host->name, is_name ? "::1" : NULL, NULL};
    int server = -1;
    for (const char *const *name = names; *name && server < 0; name++) {
        struct addrinfo *addresses;
        if (resolve(*name, host->port, &addresses) != 0)
            continue;
        server = connect_to(addresses);
        freeaddrinfo(addresses);
    }
    return server;
}
