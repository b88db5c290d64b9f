/* Reading a request of HTTP/1. The agent chose every byte of it. Nothing here touches a socket. */
#pragma once

#include "base/span.h"

#include <stdint.h>

/* The first line and the headers of a request. The spans borrow from what was received. */
typedef struct {
    span method, target;
    bool is_old;  /* HTTP/1.0 */
    span headers; /* their lines, for http_take_header() */
    span rest;    /* what has arrived after the head */
} http_head;

/* Where the head ends in what has arrived, or 0 if more must come. */
size_t http_head_length(span received);

/* Returns false for a head that is malformed. `received` holds a whole head, and may hold the start
 * of what follows it. */
bool http_head_parse(span received, http_head *head);

typedef struct {
    span name, value;
} http_header;

/* Takes the next header off the front of `lines`. Returns false after the last. */
bool http_take_header(span *lines, http_header *header);

/* True if the header has one of `names`, which are apart by spaces. Letter case does not count. */
bool http_header_is(http_header header, const char *names);

/* True if the head has a header of that name, with `word` among its values. */
bool http_head_says(const http_head *head, const char *name, span word);

/* True for a header that speaks of one connection alone, and so is not passed on. */
bool http_header_is_local(http_header header);

/* How far the body of a request has been read. */
typedef struct {
    enum {
        BODY_DONE,
        BODY_DATA,
        BODY_CHUNK_END,
        BODY_CHUNK_SIZE,
        BODY_TRAILERS,
        BODY_BROKEN
    } state;
    bool is_present; /* the head announced one, if only of no bytes */
    bool is_chunked;
    uint64_t left; /* of the body, or of its current chunk */
} http_body;

/* Readies `body` for reading. Returns false if the head gives the body's length in an unknown way,
 * or in more than one. */
bool http_body_start(const http_head *head, http_body *body);

/* Takes up to `most` bytes of the body's data off the front of `received`, and any framing before
 * them. If it gives none, the body is done or broken, or more must arrive. */
span http_body_take(http_body *body, span *received, size_t most);
