/* Turns the agent's request at a secret's door into the one that its service gets. This is the
 * whole decision on whether the key is added. Nothing here touches a socket. */
#pragma once

#include "box/proxy/http.h"
#include "box/zones/access.h"
#include "box/zones/doors.h"

/* Starts zeroed, and the caller frees both. */
typedef struct {
    buffer url;
    buffer headers; /* lines that end with LF */
} outgoing_request;

/* True unless the door has a pass and the request lacks it. */
bool keyed_request_has_pass(const door *entrance, const http_head *head);

/* Fills `out` only if the request is allowed. The agent's own credentials are left out of it. */
decision keyed_request_make(const door *entrance, const http_head *head, outgoing_request *out);

/* Adds the headers that go on to any server: not those about this one connection or the body's
 * framing, and not the encodings that the client accepts, since a reply must come as plain bytes
 * for a key to be found in it. `is_dropped` may be NULL. */
void outgoing_add_headers(outgoing_request *out, const http_head *head,
                          bool (*is_dropped)(http_header, const secret_settings *),
                          const secret_settings *secret);

/* Adds where a redirect should lead the agent. One within the service leads back to the door. */
void keyed_add_location(buffer *out, const door *entrance, span location);
