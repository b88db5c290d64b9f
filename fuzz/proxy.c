/* The parser of requests to the proxy. No socket is opened. */
#include "fuzz.h"

#include "box/proxy/request.h"

static bool is_line_end(char byte)
{
    return byte == '\r' || byte == '\n';
}

/* Some servers end a line at a lone CR too, so the count is taken as they would take it. */
static size_t count_host_headers(span head)
{
    span name = SPAN("host:");
    size_t count = 0;
    for (size_t i = 1; i + name.length <= head.length; i++)
        count += is_line_end(head.bytes[i - 1]) &&
                 span_equals_ignoring_case((span){head.bytes + i, name.length}, name);
    return count;
}

/* The name that is judged is the name that is looked up, so it must mean the same when read again.
 */
static void demand_settled(const host_port *host)
{
    buffer text = {0};
    buffer_printf(&text, strchr(host->name, ':') ? "[%s]:%u" : "%s:%u", host->name, host->port);
    host_port again;
    DEMAND(host_parse(buffer_span(&text), &again));
    DEMAND(strcmp(host->name, again.name) == 0 && host->port == again.port && host->port);
    buffer_free(&text);
}

static void demand_faithful(const proxy_request *request, span body)
{
    span sent = buffer_span(&request->forwarded);
    span head = {request->forwarded.bytes, request->is_tunnel ? 0 : proxy_head_length(sent)};
    DEMAND(span_equals((span){sent.bytes + head.length, sent.length - head.length}, body));
    DEMAND(request->is_tunnel || count_host_headers(head) == 1);
    demand_settled(&request->host);
}

void fuzz_proxy(span bytes)
{
    size_t length = proxy_head_length(bytes);
    if (!length)
        return;
    DEMAND(proxy_head_length((span){bytes.bytes, length - 1}) == 0);
    proxy_request request;
    if (proxy_request_parse(bytes, &request))
        demand_faithful(&request, (span){bytes.bytes + length, bytes.length - length});
    buffer_free(&request.forwarded);
}
