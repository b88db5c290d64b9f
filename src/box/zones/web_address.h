/* The address of a service or of a company's proxy, as a user writes it. */
#pragma once

#include "box/zones/hosts.h"

/* The parts of an address. The spans borrow from the text that was read. */
typedef struct {
    bool is_secure; /* https */
    span login;     /* what stands before an @, with its percent escapes; may be empty */
    span origin;    /* the text before the path */
    host_port host; /* the scheme's port, if none was written */
    span path;      /* without a final slash; may be empty */
} web_address;

/* Reads `http://` or `https://`, a host, and any path. The error never repeats the text, which may
 * hold a password. */
bool web_address_parse(const char *text, web_address *address, fault *error);

/* Adds `text` with its percent escapes undone. Returns false if one is malformed. */
bool web_add_decoded(buffer *out, span text);
