/* One client of the proxy, from its request to the end of its connection. */
#include "box/proxy/proxy.h"

#include "base/limits.h"
#include "base/system/file.h"
#include "box/proxy/relay.h"
#include "box/proxy/request.h"

#include <errno.h>
#include <netdb.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PATIENCE_MILLISECONDS = 30000, DIAL_SECONDS = 10, LINGER_MILLISECONDS = 1000 };

static bool await_bytes(int client, int milliseconds)
{
    return poll(&(struct pollfd){client, POLLIN, 0}, 1, milliseconds) > 0;
}

static bool receive_head(int client, buffer *received)
{
    while (received->length < LIMIT_PROXY_HEAD_BYTES &&
           await_bytes(client, PATIENCE_MILLISECONDS) &&
           file_read_some(client, received, LIMIT_PROXY_HEAD_BYTES - received->length) > 0)
        if (proxy_head_length(buffer_span(received)))
            return true;
    return false;
}

/* Closing with a request's body unread would reset the connection, and lose the reply. */
static void refuse(int client, const char *status, const char *reason)
{
    dprintf(client,
            "HTTP/1.1 %s\r\nContent-Type: text/plain\r\nContent-Length: %zu\r\n"
            "Connection: close\r\n\r\nvetbox: %s\n",
            status, strlen("vetbox: \n") + strlen(reason), reason);
    shutdown(client, SHUT_WR);
    char ignored[4096];
    while (await_bytes(client, LINGER_MILLISECONDS) && read(client, ignored, sizeof ignored) > 0)
        ;
}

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

static int dial_address(const name_list *hosts, const struct addrinfo *found, proxy_report *report,
                        bool *has_dialled)
{
    host_port address = {.port = report->host.port};
    if (getnameinfo(found->ai_addr, found->ai_addrlen, address.name, sizeof address.name, NULL, 0,
                    NI_NUMERICHOST) != 0 ||
        !hosts_allow_address(hosts, &address)) {
        if (!*has_dialled)
            report->answer = decision_refuse(
                ZONE_SYSTEM, "It resolves to %s, which is not public; list that address too",
                address.name);
        return -1;
    }
    *has_dialled = true;
    int server = connect_to(found);
    report->answer = server >= 0
                         ? decision_allow(ZONE_SYSTEM, "Named in network")
                         : decision_refuse(ZONE_SYSTEM, "Cannot connect: %s", errno_text(errno));
    report->answer.allowed = true;
    return server;
}

/* The name is resolved once, and the address that was judged is the one that is dialled. */
static int dial_listed(const name_list *hosts, proxy_report *report)
{
    struct addrinfo *addresses;
    int failure = resolve(report->host.name, report->host.port, &addresses);
    if (failure) {
        report->answer =
            decision_refuse(ZONE_SYSTEM, "Cannot resolve it: %s", gai_strerror(failure));
        report->answer.allowed = true;
        return -1;
    }
    int server = -1;
    bool has_dialled = false;
    for (const struct addrinfo *each = addresses; each && server < 0; each = each->ai_next)
        server = dial_address(hosts, each, report, &has_dialled);
    freeaddrinfo(addresses);
    return server;
}

/* Once a port of the host's loopback is listed, programs must send all of localhost here. What is
 * not listed then goes back into the box, to the agent's own servers. */
static int dial_inside(const proxy_duty *duty, const host_port *host)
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

static void serve_request(const proxy_duty *duty, int client, const proxy_request *request)
{
    proxy_report report = {request->host,
                           decision_refuse(ZONE_SYSTEM, "Not in the agent's list of hosts")};
    bool is_listed = hosts_allow(duty->hosts, &request->host);
    SCOPED_DESCRIPTOR server =
        is_listed ? dial_listed(duty->hosts, &report) : dial_inside(duty, &request->host);
    /* No byte goes out before the supervisor can know of it. */
    if ((is_listed || server < 0) &&
        !file_write_all(duty->reports, (span){(const char *)&report, sizeof report}))
        return;
    if (server < 0)
        refuse(client, report.answer.allowed ? "502 Bad Gateway" : "403 Forbidden",
               report.answer.reason);
    else if ((!request->is_tunnel || file_write_all(client, SPAN("HTTP/1.1 200 OK\r\n\r\n"))) &&
             file_write_all(server, buffer_span(&request->forwarded)))
        proxy_relay(client, server);
}

void proxy_serve(const proxy_duty *duty, int client)
{
    buffer received = {0};
    proxy_request request = {0};
    if (receive_head(client, &received) && proxy_request_parse(buffer_span(&received), &request))
        serve_request(duty, client, &request);
    else if (received.length == LIMIT_PROXY_HEAD_BYTES &&
             !proxy_head_length(buffer_span(&received)))
        refuse(client, "431 Request Header Fields Too Large",
               "The head is over the limit of 64 KiB");
    else
        refuse(client, "400 Bad Request", "This proxy takes CONNECT, and http:// addresses");
    buffer_free(&request.forwarded);
    buffer_free(&received);
}
