#include "box/proxy/request.h"

#include "base/pieces.h"

enum { HTTP_PORT = 80 };

/* Takes what precedes the first of the `ends` off `*rest`, and leaves that end there. */
static span take_until(span *rest, const char *ends)
{
    size_t length = 0;
    while (length < rest->length && !(rest->bytes[length] && strchr(ends, rest->bytes[length])))
        length++;
    span taken = {rest->bytes, length};
    *rest = (span){rest->bytes + length, rest->length - length};
    return taken;
}

static bool take_prefix(span *rest, span prefix)
{
    if (rest->length < prefix.length ||
        !span_equals_ignoring_case((span){rest->bytes, prefix.length}, prefix))
        return false;
    *rest = (span){rest->bytes + prefix.length, rest->length - prefix.length};
    return true;
}

static span take_line(span *rest)
{
    return span_take_line_at(rest, '\n');
}

size_t proxy_head_length(span received)
{
    for (span rest = received; memchr(rest.bytes, '\n', rest.length);)
        if (take_line(&rest).length == 0)
            return received.length - rest.length;
    return 0;
}

static bool has_name(span header, span name)
{
    return take_prefix(&header, name);
}

/* The proxy looks at one request on each connection, so the server is asked to close it after. It
 * gets the host that was judged, whatever the client's own Host header says. */
static void add_headers(buffer *out, span authority, span *rest)
{
    buffer_add_string(out, "Host: ");
    buffer_add(out, authority);
    bool is_upgrade = false;
    for (span header = take_line(rest); header.length; header = take_line(rest)) {
        is_upgrade |= has_name(header, SPAN("upgrade:"));
        if (has_name(header, SPAN("host:")) || has_name(header, SPAN("connection:")) ||
            has_name(header, SPAN("proxy-")))
            continue;
        buffer_add_string(out, "\r\n");
        buffer_add(out, header);
    }
    buffer_printf(out, "\r\nConnection: %s\r\n\r\n", is_upgrade ? "upgrade, close" : "close");
}

typedef struct {
    span method, target, version;
} request_line;

static bool parse_plain(request_line line, span *rest, proxy_request *request)
{
    if (!take_prefix(&line.target, SPAN("http://")))
        return false;
    span authority = take_until(&line.target, "/?#");
    if (!host_parse(authority, &request->host))
        return false;
    if (!request->host.port)
        request->host.port = HTTP_PORT;
    buffer *out = &request->forwarded;
    buffer_add(out, line.method);
    buffer_add_string(out, span_starts_with(line.target, SPAN("/")) ? " " : " /");
    buffer_add(out, line.target);
    buffer_add(out, line.version);
    buffer_add_string(out, "\r\n");
    add_headers(out, authority, rest);
    return true;
}

static bool parse_tunnel(request_line line, span *rest, proxy_request *request)
{
    request->is_tunnel = true;
    while (take_line(rest).length)
        ;
    return host_parse(line.target, &request->host) && request->host.port;
}

/* A server may end a line at a lone CR or a NUL, join an indented line to the one before, or take
 * "Host :" for "Host:". Each would give it another host than the one that was judged. */
static bool has_plain_lines(span head)
{
    bool is_first = true;
    for (span line = take_line(&head); line.length; line = take_line(&head), is_first = false) {
        if (memchr(line.bytes, '\r', line.length) || memchr(line.bytes, '\0', line.length))
            return false;
        span name = take_until(&line, ": \t\v\f");
        if (!is_first && !(name.length && span_starts_with(line, SPAN(":"))))
            return false;
    }
    return true;
}

bool proxy_request_parse(span received, proxy_request *request)
{
    *request = (proxy_request){0};
    if (!has_plain_lines(received))
        return false;
    span first = take_line(&received);
    request_line line = {.method = take_until(&first, " ")};
    take_prefix(&first, SPAN(" "));
    line.target = take_until(&first, " ");
    line.version = first;
    if (!line.method.length || !(span_is(first, " HTTP/1.1") || span_is(first, " HTTP/1.0")))
        return false;
    bool ok =
        (span_is(line.method, "CONNECT") ? parse_tunnel : parse_plain)(line, &received, request);
    buffer_add(&request->forwarded, received);
    return ok && !request->forwarded.failed;
}
