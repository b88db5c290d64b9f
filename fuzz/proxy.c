/* The parsers of what an agent sends to the proxy's doors. No socket is opened. */
#include "fuzz.h"

#include "base/pieces.h"
#include "box/proxy/keyed_request.h"
#include "box/proxy/mask.h"
#include "box/proxy/request.h"
#include "box/proxy/socks.h"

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
    host_add_text(&text, host);
    host_port again;
    DEMAND(host_parse(buffer_span(&text), &again));
    DEMAND(strcmp(host->name, again.name) == 0 && host->port == again.port && host->port);
    buffer_free(&text);
}

static void demand_faithful(const http_head *head, const proxy_request *request)
{
    buffer forwarded = {0};
    proxy_request_add_forwarded(&forwarded, head, request);
    span sent = buffer_span(&forwarded);
    span sent_head = {sent.bytes, request->is_tunnel ? 0 : http_head_length(sent)};
    DEMAND(sent_head.length <= sent.length);
    DEMAND(span_equals(span_after(sent, sent_head.length), head->rest));
    DEMAND(request->is_tunnel || count_host_headers(sent_head) == 1);
    demand_settled(&request->host);
    buffer_free(&forwarded);
}

static bool parse_head(span bytes, http_head *head)
{
    size_t length = http_head_length(bytes);
    DEMAND(!length || http_head_length((span){bytes.bytes, length - 1}) == 0);
    return length && http_head_parse(bytes, head);
}

void fuzz_proxy(span bytes)
{
    http_head head;
    proxy_request request;
    if (parse_head(bytes, &head) && proxy_request_parse(&head, &request))
        demand_faithful(&head, &request);
}

void fuzz_socks(span bytes)
{
    bool ignored;
    host_port host;
    socks_answer answer;
    size_t greeting = socks_read_greeting(bytes, &ignored);
    DEMAND(greeting <= bytes.length);
    span rest = span_after(bytes, greeting);
    size_t length = socks_read_request(rest, &host, &answer);
    DEMAND(length <= rest.length);
    if (length && answer == SOCKS_GRANTED)
        demand_settled(&host);
    DEMAND(!length || !socks_read_request((span){rest.bytes, length - 1}, &host, &answer));
}

/* Reads the body as if it arrived `step` bytes at a time. Returns how many bytes belonged to it. */
static size_t read_body(http_body *body, span whole, size_t step, buffer *data)
{
    span received = {whole.bytes, 0};
    for (size_t arrived = 0; body->state != BODY_DONE && body->state != BODY_BROKEN;) {
        span taken = http_body_take(body, &received, step);
        buffer_add(data, taken);
        if (taken.length)
            continue;
        if (arrived == whole.length)
            break;
        size_t more = whole.length - arrived < step ? whole.length - arrived : step;
        arrived += more;
        received.length += more;
    }
    return (size_t)(received.bytes - whole.bytes);
}

/* Where the body ends is where the next request starts, so it must not hang on how it arrives. */
static void demand_one_framing(const http_head *head)
{
    http_body bodies[2];
    buffer data[2] = {{0}};
    if (!http_body_start(head, &bodies[0]))
        return;
    bodies[1] = bodies[0];
    size_t at_once = read_body(&bodies[0], head->rest, head->rest.length + 1, &data[0]);
    DEMAND(read_body(&bodies[1], head->rest, 3, &data[1]) == at_once);
    DEMAND(bodies[0].state == bodies[1].state);
    DEMAND(span_equals(buffer_span(&data[0]), buffer_span(&data[1])));
    buffer_free(&data[0]);
    buffer_free(&data[1]);
}

#define KEY "abacabad"
#define ORIGIN "https://service.example"

/* This reads a path as the most lenient server would: it undoes escapes twice, takes a backslash
 * for a slash, and drops what follows a semicolon. No step may then lead back. */
static void demand_beneath_v1(span path)
{
    buffer once = {0};
    buffer twice = {0};
    DEMAND(web_add_decoded(&once, path) && web_add_decoded(&twice, buffer_span(&once)));
    span rest = buffer_span(&twice);
    DEMAND(span_take(&rest, "/base/v1/") && !span_holds(rest, SPAN("\\")));
    while (rest.length) {
        span step = span_take_until(&rest, '/');
        DEMAND(!span_is(span_trimmed(span_take_until(&step, ';')), ".."));
    }
    buffer_free(&once);
    buffer_free(&twice);
}

static void demand_only_our_key(const http_head *head, const outgoing_request *sent)
{
    span url = buffer_span(&sent->url);
    DEMAND(span_is(head->method, "GET") || span_is(head->method, "POST"));
    for (size_t i = 0; i < url.length; i++)
        DEMAND(url.bytes[i] > ' ' && url.bytes[i] != '#');
    DEMAND(span_take(&url, ORIGIN));
    demand_beneath_v1(span_take_until(&url, '?'));
    size_t credentials = 0;
    http_header header;
    for (span lines = buffer_span(&sent->headers); http_take_header(&lines, &header);) {
        DEMAND(!memchr(header.value.bytes, '\r', header.value.length));
        DEMAND(!http_header_is(header, "host cookie x-api-key content-length transfer-encoding"));
        credentials += http_header_is(header, "authorization");
        DEMAND(!http_header_is(header, "authorization") || span_is(header.value, "Bearer " KEY));
    }
    DEMAND(credentials == 1);
}

static void demand_masked(span reply)
{
    key_mask mask = {.key = SPAN(KEY)};
    buffer out = {0};
    size_t step = 1 + reply.length % 11;
    for (size_t at = 0; at < reply.length; at += step)
        mask_add(&mask,
                 (span){reply.bytes + at, reply.length - at < step ? reply.length - at : step},
                 &out);
    mask_finish(&mask, &out);
    DEMAND(out.length == reply.length && !span_holds(buffer_span(&out), mask.key));
    DEMAND(span_holds(reply, mask.key) || span_equals(buffer_span(&out), reply));
    buffer_free(&out);
    buffer_free(&mask.held);
}

void fuzz_secret(span bytes)
{
    static const char *rules[] = {"GET /v1/*", "POST /v1/*s/*:run", NULL};
    secret_settings settings = {"tracker", .header = "Authorization: Bearer {}",
                                .allow = {rules, .count = 2}};
    door entrance = {DOOR_SECRET, .secret = {&settings, .key = KEY}};
    fault error;
    http_head head;
    DEMAND(web_address_parse(ORIGIN "/base", &entrance.secret.service, &error));
    demand_masked(bytes);
    if (!parse_head(bytes, &head))
        return;
    demand_one_framing(&head);
    outgoing_request sent = {0};
    if (keyed_request_make(&entrance, &head, &sent).allowed)
        demand_only_our_key(&head, &sent);
    keyed_add_location(&sent.url, &entrance, head.target);
    buffer_free(&sent.url);
    buffer_free(&sent.headers);
}
