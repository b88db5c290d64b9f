/* The doors that join a client to a server and copy the bytes: the proxy proper, with HTTP and
 * SOCKS5, a listed port of the host's loopback, and a published port. */
#include "base/pieces.h"
#include "base/system/file.h"
#include "box/proxy/curl.h"
#include "box/proxy/dial.h"
#include "box/proxy/exchange.h"
#include "box/proxy/relay.h"
#include "box/proxy/request.h"
#include "box/proxy/socks.h"

#define HINT "This proxy takes CONNECT, http:// addresses and SOCKS5"

/* A connection to the host that a client asked for. */
typedef struct {
    int server; /* -1 if there is none, and `answer` says why */
    decision answer;
    company_tunnel tunnel;
} route;

/* Connects to the host if the list allows it, and reports that. Once a port of the host's loopback
 * is listed, programs must send all of localhost here. An unlisted port of localhost is then tried
 * inside the box, where the agent's own servers are, and is not reported if one answers. */
static route open_route(const proxy_client *client, const host_port *host)
{
    const proxy_duty *duty = client->duty;
    const company_proxy *proxy = company_proxy_for(&duty->doors->company, host, false);
    route way = {.answer = decision_refuse(ZONE_SYSTEM, "Not in the agent's list of hosts")};
    bool is_listed = hosts_allow(duty->hosts, host);
    if (!is_listed)
        way.server = dial_inside(duty, host);
    else if (proxy)
        way.server = curl_open_tunnel(&way.tunnel, proxy, host, &way.answer);
    else
        way.server = dial_listed(duty->hosts, host, &way.answer);
    if ((is_listed || way.server < 0) && !client_report(client, host, &way.answer)) {
        close_descriptor(&way.server);
        way.server = -1;
    }
    return way;
}

/* Sends the server `first`, copies the rest to its end, and closes the route. */
static void use_route(const proxy_client *client, const route *way, const buffer *first)
{
    if (way->server >= 0 && !first->failed && file_write_all(way->server, buffer_span(first)))
        proxy_relay(client->socket, way->server);
    close_descriptor(&way->server);
    curl_close_tunnel(&way->tunnel);
}

/* Sends one plain request through a company's proxy. That would take a second request on the same
 * connection for any host at all, so the client is never joined to it. */
static void send_to_company(proxy_client *client, const http_head *head,
                            const proxy_request *request, const company_proxy *proxy)
{
    exchange_order order = {
        .host = &request->host,
        .proxy = proxy,
        .hidden = proxy->login ? strchr(proxy->login, ' ') + 1 : NULL,
    };
    decision answer =
        span_is_among_ignoring_case(head->method, "TRACE TRACK")
            ? decision_refuse(ZONE_SYSTEM, "That method would show the proxy's log-in")
            : decision_allow(ZONE_SYSTEM, THROUGH_COMPANY);
    buffer_add_string(&order.request.url, "http://");
    host_add_text(&order.request.url, &request->host);
    buffer_add_string(&order.request.url, span_first(request->path) == '/' ? "" : "/");
    buffer_add(&order.request.url, request->path);
    outgoing_add_headers(&order.request, head, NULL, NULL);
    if (client_report(client, &request->host, &answer) && answer.allowed)
        exchange_run(client, head, &order);
    else
        client_refuse_with(client, &answer);
    exchange_order_free(&order);
}

static void serve_http(proxy_client *client, const http_head *head, const proxy_request *request)
{
    const company_proxy *proxy =
        company_proxy_for(&client->duty->doors->company, &request->host, true);
    if (!request->is_tunnel && proxy && hosts_allow(client->duty->hosts, &request->host)) {
        send_to_company(client, head, request, proxy);
        return;
    }
    buffer first = {0};
    route way = open_route(client, &request->host);
    proxy_request_add_forwarded(&first, head, request);
    if (way.server < 0)
        client_refuse_with(client, &way.answer);
    else if (request->is_tunnel)
        file_write_all(client->socket, SPAN("HTTP/1.1 200 OK\r\n\r\n"));
    use_route(client, &way, &first);
    buffer_free(&first);
}

static bool greet_in_socks(proxy_client *client, buffer *reply)
{
    bool is_accepted = false;
    size_t length;
    while (!(length = socks_read_greeting(buffer_span(&client->received), &is_accepted)))
        if (!client_receive(client))
            return false;
    client_use(client, length);
    socks_add_greeting(reply, is_accepted);
    return client_send(client, reply) && is_accepted;
}

static void serve_socks_request(proxy_client *client, buffer *reply)
{
    host_port host;
    socks_answer answer;
    size_t length;
    while (!(length = socks_read_request(buffer_span(&client->received), &host, &answer)))
        if (!client_receive(client))
            return;
    client_use(client, length);
    route way = answer == SOCKS_GRANTED ? open_route(client, &host) : (route){.server = -1};
    if (answer == SOCKS_GRANTED && way.server < 0)
        answer = way.answer.allowed ? SOCKS_UNREACHABLE : SOCKS_NOT_ALLOWED;
    socks_add_reply(reply, answer);
    client_send(client, reply);
    use_route(client, &way, &client->received);
}

void proxy_serve_hosts(proxy_client *client)
{
    if (!client_receive(client))
        return;
    if (span_first(buffer_span(&client->received)) == SOCKS_VERSION) {
        buffer reply = {0};
        if (greet_in_socks(client, &reply))
            serve_socks_request(client, &reply);
        buffer_free(&reply);
        return;
    }
    http_head head;
    proxy_request request;
    if (!client_receive_head(client, &head, HINT))
        return;
    if (proxy_request_parse(&head, &request))
        serve_http(client, &head, &request);
    else
        client_refuse(client, "400 Bad Request", HINT);
}

void proxy_serve_listed(proxy_client *client)
{
    route way = open_route(client, &client->entrance->at);
    use_route(client, &way, &client->received);
}

void proxy_serve_published(proxy_client *client)
{
    host_port inside = {"localhost", client->entrance->port_in_box};
    use_route(client, &(route){.server = dial_inside(client->duty, &inside)}, &client->received);
}
