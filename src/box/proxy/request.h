/* The head of a request to the proxy. The agent chose every byte of it. */
#pragma once

#include "box/zones/hosts.h"

typedef struct {
    host_port host;
    bool is_tunnel;   /* CONNECT */
    buffer forwarded; /* what to send the host first */
} proxy_request;

/* Where the head ends in what has arrived, or 0 if more must come. */
size_t proxy_head_length(span received);

/* `received` holds a whole head, and may hold the start of what follows it. Whatever this returns,
 * the caller frees `forwarded`. */
bool proxy_request_parse(span received, proxy_request *request);
