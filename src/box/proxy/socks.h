/* The two messages that a client of SOCKS5 sends, as RFC 1928 gives them. The agent chose every
 * byte. Nothing here touches a socket. */
#pragma once

#include "box/zones/hosts.h"

enum { SOCKS_VERSION = 5 };

/* What a reply says. Each is the number that the protocol has for it. */
typedef enum {
    SOCKS_GRANTED = 0,
    SOCKS_FAILED = 1,
    SOCKS_NOT_ALLOWED = 2,
    SOCKS_UNREACHABLE = 4,
    SOCKS_UNKNOWN_COMMAND = 7,
    SOCKS_UNKNOWN_ADDRESS = 8,
} socks_answer;

/* Each returns the length of the message at the start of `received`, or 0 if more must come. */
size_t socks_read_greeting(span received, bool *offers_no_login);

/* `answer` is SOCKS_GRANTED if the client asks for a connection, and `host` is then set. */
size_t socks_read_request(span received, host_port *host, socks_answer *answer);

void socks_add_greeting(buffer *out, bool is_accepted);
void socks_add_reply(buffer *out, socks_answer answer);
