#include "box/proxy/client.h"

#include "base/limits.h"
#include "base/system/file.h"

#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

_Static_assert(sizeof(proxy_report) <= PIPE_BUF, "threads share the pipe, so each writes once");

enum { PATIENCE_MILLISECONDS = 30000, LINGER_MILLISECONDS = 1000 };

static bool await_bytes(int client, int milliseconds)
{
    return poll(&(struct pollfd){client, POLLIN, 0}, 1, milliseconds) > 0;
}

bool client_receive(proxy_client *client)
{
    buffer *received = &client->received;
    return received->length < LIMIT_PROXY_HEAD_BYTES &&
           await_bytes(client->socket, PATIENCE_MILLISECONDS) &&
           file_read_some(client->socket, received, LIMIT_PROXY_HEAD_BYTES - received->length) > 0;
}

void client_use(proxy_client *client, size_t count)
{
    buffer_drop_start(&client->received, count);
}

/* A client that has sent nothing gets no answer. It may be keeping an idle connection, and would
 * take the answer for that of its next request. */
bool client_receive_head(proxy_client *client, http_head *head, const char *hint)
{
    while (!http_head_length(buffer_span(&client->received)) && client_receive(client))
        ;
    span received = buffer_span(&client->received);
    if (http_head_length(received) && http_head_parse(received, head))
        return true;
    if (received.length == LIMIT_PROXY_HEAD_BYTES && !http_head_length(received))
        client_refuse(client, "431 Request Header Fields Too Large",
                      "The head is over the limit of 64 KiB");
    else if (received.length)
        client_refuse(client, "400 Bad Request", hint);
    return false;
}

bool client_send(const proxy_client *client, buffer *bytes)
{
    bool ok = !bytes->failed && file_write_all(client->socket, buffer_span(bytes));
    buffer_clear(bytes);
    return ok;
}

/* What the client still sends is read and dropped. Closing with a request's body unread would reset
 * the connection, and lose the reply. */
void client_refuse(const proxy_client *client, const char *status, const char *reason)
{
    dprintf(client->socket,
            "HTTP/1.1 %s\r\nContent-Type: text/plain\r\nContent-Length: %zu\r\n"
            "Connection: close\r\n\r\nvetbox: %s\n",
            status, strlen("vetbox: \n") + strlen(reason), reason);
    shutdown(client->socket, SHUT_WR);
    char ignored[4096];
    while (await_bytes(client->socket, LINGER_MILLISECONDS) &&
           read(client->socket, ignored, sizeof ignored) > 0)
        ;
}

void client_refuse_with(const proxy_client *client, const decision *answer)
{
    client_refuse(client, answer->allowed ? "502 Bad Gateway" : "403 Forbidden", answer->reason);
}

bool client_report(const proxy_client *client, const host_port *host, const decision *answer)
{
    proxy_report report = {*host, *answer};
    return file_write_all(client->duty->reports, (span){(const char *)&report, sizeof report});
}

decision proxy_failure(const char *format, ...)
{
    decision result = {.allowed = true, .where = ZONE_SYSTEM};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.reason, sizeof result.reason, format, arguments);
    va_end(arguments);
    return result;
}
