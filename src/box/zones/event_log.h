/* Passes each distinct event on to a listener, once. Past a limit, events are only counted, so that
 * an agent cannot flood the terminal or the trace. */
#pragma once

#include "base/hash_map.h"
#include "box/zones/event.h"

/* Starts zeroed but for `listener`. */
typedef struct {
    box_listener listener;
    arena pool;
    hash_map seen;
    size_t refusals, connections; /* counted apart, so that refusals cannot hide a connection */
    size_t unlisted;
} event_log;

void events_report(event_log *log, const box_event *event);

/* Forgets what it has seen, for the next command. Returns how many events were only counted. */
size_t events_restart(event_log *log);

void events_free(event_log *log);
