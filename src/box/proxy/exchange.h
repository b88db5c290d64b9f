/* Sends one request on through libcurl, and streams the reply back to the client.
 *
 * The server never sees the client's own bytes, only a request that is written anew. No redirect is
 * followed. */
#pragma once

#include "box/proxy/client.h"
#include "box/proxy/keyed_request.h"

typedef struct {
    outgoing_request request;
    const host_port *host;
    const company_proxy *proxy; /* NULL for a direct connection */
    const char *hidden;         /* a key or a log-in that the reply must not repeat, or NULL */
} exchange_order;

/* Sends the request with the client's body, and passes on the reply. The client's bytes must still
 * start with `head`. Returns whether the client may send another request. */
bool exchange_run(proxy_client *client, const http_head *head, exchange_order *order);

void exchange_order_free(exchange_order *order);
