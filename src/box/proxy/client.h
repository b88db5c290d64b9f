/* One client at one door, as the proxy's threads serve it. */
#pragma once

#include "box/proxy/http.h"
#include "box/zones/access.h"
#include "box/zones/doors.h"

/* What all the threads share. None of them changes it. */
typedef struct {
    const name_list *hosts;
    const door_list *doors;
    span certificates; /* to trust for secrets; empty for the system's */
    int reports;
    int box_network; /* the namespace; -1 unless the proxy must dial into the box */
} proxy_duty;

/* What the supervisor is told of a connection. */
typedef struct {
    host_port host;
    decision answer;
} proxy_report;

typedef struct {
    const proxy_duty *duty;
    const door *entrance;
    int socket;
    buffer received; /* the bytes that have come and are not yet used */
} proxy_client;

/* Waits for more bytes, but not for ever. Returns false if none come. */
bool client_receive(proxy_client *client);

/* Forgets the first `count` of the bytes that were received. */
void client_use(proxy_client *client, size_t count);

/* Waits for the whole head of an HTTP request, and parses it. A bad one is answered here, with
 * `hint` as the reason. */
bool client_receive_head(proxy_client *client, http_head *head, const char *hint);

/* Sends `bytes`, and empties the buffer. */
bool client_send(const proxy_client *client, buffer *bytes);

/* Answers in HTTP, and ends the connection. `status` is as in "403 Forbidden". */
void client_refuse(const proxy_client *client, const char *status, const char *reason);

/* The same with the status that fits: the request was forbidden, or its server failed. */
void client_refuse_with(const proxy_client *client, const decision *answer);

/* Reports a connection to the supervisor. No byte may go out before this has succeeded, so that the
 * supervisor knows of all that does. */
bool client_report(const proxy_client *client, const host_port *host, const decision *answer);

/* The decision for a connection that was allowed, but did not work. */
decision proxy_failure(const char *format, ...) PRINTF_LIKE(1);

/* Each of these serves one kind of door until the client is done. It may leave the thread in the
 * box's network. */
void proxy_serve_hosts(proxy_client *client);
void proxy_serve_secret(proxy_client *client);
void proxy_serve_listed(proxy_client *client);
void proxy_serve_published(proxy_client *client);
