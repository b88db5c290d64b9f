/* Turns the agent's request at a secret's door into the one that its service gets. This is the
 * whole decision on whether the key is added. Nothing here touches a socket. */
#pragma once

#include "box/proxy/http.h"
#include "box/zones/access.h"
#include "box/zones/doors.h"

/* The request that goes to the server. It starts zeroed, and the caller frees both buffers. */
typedef struct {
    buffer url;
    buffer headers; /* lines that end with LF */
} outgoing_request;

/* True unless the door has a pass, which is an unguessable start of its path, and the request lacks
 * it. */
bool keyed_request_has_pass(const door *entrance, const http_head *head);

/* Decides on the request. If it is allowed, `out` is what to send: with the key, and without any
 * credentials of the agent's own. */
decision keyed_request_make(const door *entrance, const http_head *head, outgoing_request *out);

/* Adds the headers that go on to any server: not those about this one connection or the body's
 * framing, and not the encodings that the client accepts, since a reply must come as plain bytes
 * for a key to be found in it. `is_dropped` may be NULL. */
void outgoing_add_headers(outgoing_request *out, const http_head *head,
                          bool (*is_dropped)(http_header, const secret_settings *),
                          const secret_settings *secret);

/* Adds where a redirect should lead the agent. One within the service leads back to the door. */
void keyed_add_location(buffer *out, const door *entrance, span location);
