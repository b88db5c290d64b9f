#include "box/proxy/request.h"

#include "base/pieces.h"

enum { HTTP_PORT = 80 };

static bool is_in_authority(char byte)
{
    return byte != '/' && byte != '?' && byte != '#';
}

bool proxy_request_parse(const http_head *head, proxy_request *request)
{
    *request = (proxy_request){.is_tunnel = span_is(head->method, "CONNECT"), .path = head->target};
    if (request->is_tunnel)
        return host_parse(head->target, &request->host) && request->host.port;
    if (!span_equals_ignoring_case(span_take_until(&request->path, ':'), SPAN("http")) ||
        !span_take(&request->path, "//"))
        return false;
    request->authority = span_take_while(&request->path, is_in_authority);
    if (!host_parse(request->authority, &request->host))
        return false;
    if (!request->host.port)
        request->host.port = HTTP_PORT;
    return true;
}

/* The proxy looks at one request on each connection, so the server is asked to close it after. It
 * gets the host that was judged, whatever the client's own Host header says. The body goes on as it
 * is, and so does an upgrade, so the headers that announce those stay. */
static void add_headers(buffer *out, const http_head *head, span authority)
{
    bool is_upgrade = false;
    http_header header;
    buffer_printf(out, "Host: %.*s\r\n", (int)authority.length, authority.bytes);
    for (span lines = head->headers; http_take_header(&lines, &header);) {
        is_upgrade |= http_header_is(header, "upgrade");
        if (http_header_is(header, "transfer-encoding te trailer upgrade http2-settings") ||
            !(http_header_is(header, "host") || http_header_is_local(header)))
            buffer_printf(out, "%.*s: %.*s\r\n", (int)header.name.length, header.name.bytes,
                          (int)header.value.length, header.value.bytes);
    }
    buffer_printf(out, "Connection: %s\r\n\r\n", is_upgrade ? "upgrade, close" : "close");
}

void proxy_request_add_forwarded(buffer *out, const http_head *head, const proxy_request *request)
{
    if (!request->is_tunnel) {
        buffer_add(out, head->method);
        buffer_add_string(out, span_first(request->path) == '/' ? " " : " /");
        buffer_add(out, request->path);
        buffer_add_string(out, head->is_old ? " HTTP/1.0\r\n" : " HTTP/1.1\r\n");
        add_headers(out, head, request->authority);
    }
    buffer_add(out, head->rest);
}
