#include "box/proxy/http.h"

#include "base/pieces.h"

enum { LONGEST_FRAMING_LINE = 4096, MOST_LENGTH_DIGITS = 15 };

static span take_line(span *rest)
{
    return span_take_line_at(rest, '\n');
}

size_t http_head_length(span received)
{
    for (span rest = received; memchr(rest.bytes, '\n', rest.length);)
        if (take_line(&rest).length == 0)
            return received.length - rest.length;
    return 0;
}

static bool is_in_token(char byte)
{
    return ascii_is_letter(byte) || ascii_is_digit(byte) ||
           (byte && strchr("!#$%&'*+-.^_`|~", byte));
}

/* True if every server would read these lines alike. A server may end a line at a lone CR or a NUL,
 * join an indented line to the one before, or take "Host :" for "Host:". Each would give it another
 * host than the one that was checked. */
static bool has_plain_lines(span head)
{
    bool is_first = true;
    for (span line = take_line(&head); line.length; line = take_line(&head), is_first = false) {
        if (memchr(line.bytes, '\r', line.length) || memchr(line.bytes, '\0', line.length))
            return false;
        if (!span_take_while(&line, is_in_token).length || !span_take(&line, is_first ? " " : ":"))
            return false;
    }
    return true;
}

bool http_head_parse(span received, http_head *head)
{
    size_t length = http_head_length(received);
    *head = (http_head){.headers = {received.bytes, length}, .rest = span_after(received, length)};
    if (!has_plain_lines(head->headers))
        return false;
    span line = take_line(&head->headers);
    head->method = span_take_until(&line, ' ');
    head->target = span_take_until(&line, ' ');
    head->is_old = span_is(line, "HTTP/1.0");
    return head->is_old || span_is(line, "HTTP/1.1");
}

bool http_take_header(span *lines, http_header *header)
{
    span line = take_line(lines);
    header->name = span_take_until(&line, ':');
    header->value = span_trimmed(line);
    return header->name.length;
}

bool http_header_is(http_header header, const char *names)
{
    return span_is_among_ignoring_case(header.name, names);
}

bool http_head_says(const http_head *head, const char *name, span word)
{
    http_header header;
    for (span lines = head->headers; http_take_header(&lines, &header);)
        while (http_header_is(header, name) && header.value.length)
            if (span_equals_ignoring_case(span_trimmed(span_take_until(&header.value, ',')), word))
                return true;
    return false;
}

bool http_header_is_local(http_header header)
{
    span start = span_take_until(&(span){header.name.bytes, header.name.length}, '-');
    return span_equals_ignoring_case(start, SPAN("proxy")) ||
           http_header_is(header, "connection keep-alive te trailer transfer-encoding upgrade "
                                  "http2-settings");
}

static bool read_length(span digits, int base, uint64_t *length)
{
    int64_t number = digits.length && digits.length <= MOST_LENGTH_DIGITS
                         ? ascii_fixed_number(digits.bytes, (int)digits.length, base)
                         : -1;
    *length = number < 0 ? 0 : (uint64_t)number;
    return number >= 0;
}

bool http_body_start(const http_head *head, http_body *body)
{
    *body = (http_body){0};
    http_header header;
    for (span lines = head->headers; http_take_header(&lines, &header);) {
        if (!http_header_is(header, "content-length transfer-encoding"))
            continue;
        body->is_chunked = http_header_is(header, "transfer-encoding");
        if (body->is_present ||
            !(body->is_chunked ? span_equals_ignoring_case(header.value, SPAN("chunked"))
                               : read_length(header.value, 10, &body->left)))
            return false;
        body->is_present = true;
    }
    if (body->is_chunked || body->left)
        body->state = body->is_chunked ? BODY_CHUNK_SIZE : BODY_DATA;
    return true;
}

/* Extensions of a chunk, and trailers, are dropped. */
static void read_framing_line(http_body *body, span line)
{
    if (body->state == BODY_CHUNK_END)
        body->state = line.length ? BODY_BROKEN : BODY_CHUNK_SIZE;
    else if (body->state == BODY_TRAILERS)
        body->state = line.length ? BODY_TRAILERS : BODY_DONE;
    else if (!read_length(span_trimmed(span_take_until(&line, ';')), 16, &body->left))
        body->state = BODY_BROKEN;
    else
        body->state = body->left ? BODY_DATA : BODY_TRAILERS;
}

static void take_framing(http_body *body, span *received)
{
    while (body->state != BODY_DONE && body->state != BODY_DATA && body->state != BODY_BROKEN) {
        size_t seen =
            received->length < LONGEST_FRAMING_LINE ? received->length : LONGEST_FRAMING_LINE;
        if (memchr(received->bytes, '\n', seen))
            read_framing_line(body, take_line(received));
        else if (seen == LONGEST_FRAMING_LINE)
            body->state = BODY_BROKEN;
        else
            return;
    }
}

span http_body_take(http_body *body, span *received, size_t most)
{
    take_framing(body, received);
    if (body->state != BODY_DATA)
        return SPAN("");
    span data = {received->bytes, received->length < most ? received->length : most};
    data.length = data.length < body->left ? data.length : (size_t)body->left;
    *received = span_after(*received, data.length);
    body->left -= data.length;
    if (!body->left)
        body->state = body->is_chunked ? BODY_CHUNK_END : BODY_DONE;
    return data;
}
