/* Something that a command in the box tried, and that its owner should know of. */
#pragma once

#include "box/zones/access.h"

typedef enum { EVENT_WRITE, EVENT_READ, EVENT_EXECUTE, EVENT_CONNECT } event_kind;

/* A denial, or a connection. Only a connection is reported when it is allowed. A denial is inferred
 * from the plan: the kernel does the refusing, and does not say so. */
typedef struct {
    event_kind kind;
    const char *subject; /* a path, or a host */
    unsigned port;
    decision answer;
} box_event;

/* Hears of each event once, while the command runs. */
typedef struct {
    void (*hear)(void *context, const box_event *event);
    void *context;
} box_listener;

static inline const char *event_kind_name(event_kind kind)
{
    static const char *const names[] = {"write", "read", "exec", "connect"};
    return names[kind];
}
