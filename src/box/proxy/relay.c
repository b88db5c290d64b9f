#include "box/proxy/relay.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdbool.h>
#include <sys/socket.h>

/* One direction of a relay. It reads again only once all is written, so a slow reader slows the
 * writer. */
typedef struct {
    int from, to;
    char bytes[32 << 10];
    size_t start, end;
    bool has_ended;
} flow;

static struct pollfd awaited(const flow *way)
{
    if (way->start < way->end)
        return (struct pollfd){way->to, POLLOUT, 0};
    return (struct pollfd){way->has_ended ? -1 : way->from, POLLIN, 0};
}

static void end_flow(flow *way)
{
    way->start = way->end = 0;
    way->has_ended = true;
    shutdown(way->to, SHUT_WR);
}

/* A failure ends just this direction: a server may answer and hang up before it has read all. */
static void advance(flow *way)
{
    if (way->start == way->end) {
        ssize_t count = recv(way->from, way->bytes, sizeof way->bytes, MSG_DONTWAIT);
        way->start = 0;
        way->end = count > 0 ? (size_t)count : 0;
        if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR))
            end_flow(way);
        if (count <= 0)
            return;
    }
    ssize_t sent =
        send(way->to, way->bytes + way->start, way->end - way->start, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0)
        way->start += (size_t)sent;
    else if (errno != EAGAIN && errno != EINTR)
        end_flow(way);
}

void proxy_relay(int client, int server)
{
    flow ways[] = {{.from = client, .to = server}, {.from = server, .to = client}};
    /* Small pieces go on at once, as they already do towards the client. */
    setsockopt(server, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    while (!ways[0].has_ended || !ways[1].has_ended) {
        struct pollfd watched[] = {awaited(&ways[0]), awaited(&ways[1])};
        if (poll(watched, 2, -1) < 0 && errno != EINTR)
            return;
        for (int i = 0; i < 2; i++)
            if (watched[i].revents)
                advance(&ways[i]);
    }
}
