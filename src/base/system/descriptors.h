/* Passing file descriptors to another process over a unix socket, and closing inherited ones. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MOST_HANDED_DESCRIPTORS = 4 };

/* Sends one packet, with copies of `count` descriptors. It raises no SIGPIPE. */
bool descriptors_send(int channel, const void *bytes, size_t length, const int *descriptors,
                      size_t count);

/* Receives one packet, which must have exactly `length` bytes. Of the `count` places, those for
 * which no descriptor came are set to -1, and if this fails, all are. */
bool descriptors_receive(int channel, void *bytes, size_t length, int *descriptors, size_t count);

/* Closes a descriptor unless it is negative, and sets it to -1. */
void descriptor_discard(int *descriptor);
void descriptors_discard(int *descriptors, size_t count);

/* Closes all but the three standard descriptors and those in `kept`, which it sorts. */
void descriptors_close_all_but(int *kept, size_t count);

/* Raises the limit on open descriptors to its ceiling, for this process and its later children. */
void descriptors_raise_limit(void);
