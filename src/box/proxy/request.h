/* What a request of HTTP asks of the proxy: a tunnel, or one page from a host. */
#pragma once

#include "box/proxy/http.h"
#include "box/zones/hosts.h"

typedef struct {
    host_port host;
    bool is_tunnel; /* CONNECT */
    span authority; /* the host as it was written */
    span path;      /* with its query; it may lack the leading slash */
} proxy_request;

/* Returns false unless the request is a CONNECT with a port, or has an http:// address. */
bool proxy_request_parse(const http_head *head, proxy_request *request);

/* Adds what to send the host first, with whatever has arrived after the head. */
void proxy_request_add_forwarded(buffer *out, const http_head *head, const proxy_request *request);
