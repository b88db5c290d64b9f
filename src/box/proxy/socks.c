#include "box/proxy/socks.h"

#include <arpa/inet.h>
#include <sys/socket.h>

enum { NO_LOGIN = 0, NO_METHOD_FITS = 0xff, COMMAND_CONNECT = 1 };
enum { ADDRESS_IPV4 = 1, ADDRESS_NAME = 3, ADDRESS_IPV6 = 4 };

/* A request is a version, a command, a spare byte, the kind of address, the address and a port. */
enum { AT_COMMAND = 1, AT_KIND = 3, AT_ADDRESS = 4, PORT_BYTES = 2 };

static unsigned byte_at(span message, size_t index)
{
    return (unsigned char)message.bytes[index];
}

size_t socks_read_greeting(span received, bool *offers_no_login)
{
    if (received.length < 2 || received.length < 2 + byte_at(received, 1))
        return 0;
    *offers_no_login = memchr(received.bytes + 2, NO_LOGIN, byte_at(received, 1)) != NULL;
    return 2 + byte_at(received, 1);
}

/* Some clients give an address of IPv6 as a name, without brackets. */
static bool read_name(span name, host_port *host)
{
    buffer text = {0};
    bool needs_brackets = memchr(name.bytes, ':', name.length);
    buffer_add_string(&text, needs_brackets ? "[" : "");
    buffer_add(&text, name);
    buffer_add_string(&text, needs_brackets ? "]" : "");
    bool ok = !text.failed && host_parse(buffer_span(&text), host) && !host->port;
    buffer_free(&text);
    return ok;
}

static bool read_host(unsigned kind, span address, host_port *host)
{
    if (kind == ADDRESS_NAME)
        return read_name((span){address.bytes + 1, address.length - 1}, host);
    return inet_ntop(kind == ADDRESS_IPV4 ? AF_INET : AF_INET6, address.bytes, host->name,
                     sizeof host->name) != NULL;
}

size_t socks_read_request(span received, host_port *host, socks_answer *answer)
{
    *host = (host_port){0};
    *answer = SOCKS_UNKNOWN_ADDRESS;
    if (received.length <= AT_ADDRESS)
        return 0;
    unsigned kind = byte_at(received, AT_KIND);
    span address = {received.bytes + AT_ADDRESS, kind == ADDRESS_IPV4 ? 4 : 16};
    if (kind == ADDRESS_NAME)
        address.length = 1 + byte_at(received, AT_ADDRESS);
    else if (kind != ADDRESS_IPV4 && kind != ADDRESS_IPV6)
        return AT_ADDRESS + 1;
    size_t length = AT_ADDRESS + address.length + PORT_BYTES;
    if (received.length < length)
        return 0;
    bool is_read = byte_at(received, 0) == SOCKS_VERSION && read_host(kind, address, host);
    host->port = byte_at(received, length - 2) << 8 | byte_at(received, length - 1);
    if (byte_at(received, AT_COMMAND) != COMMAND_CONNECT)
        *answer = SOCKS_UNKNOWN_COMMAND;
    else
        *answer = is_read && host->port ? SOCKS_GRANTED : SOCKS_FAILED;
    return length;
}

void socks_add_greeting(buffer *out, bool is_accepted)
{
    buffer_add_byte(out, SOCKS_VERSION);
    buffer_add_byte(out, (char)(is_accepted ? NO_LOGIN : NO_METHOD_FITS));
}

/* A reply also names the proxy's own end of the connection. That is none of the box's business, so
 * it is all zeroes. */
void socks_add_reply(buffer *out, socks_answer answer)
{
    const char start[] = {SOCKS_VERSION, (char)answer, 0, ADDRESS_IPV4};
    buffer_add(out, (span){start, sizeof start});
    buffer_repeat(out, '\0', 4 + PORT_BYTES);
}
