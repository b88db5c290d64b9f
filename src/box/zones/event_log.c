#include "box/zones/event_log.h"

#include "base/limits.h"

#include <stdio.h>

static bool remember(event_log *log, span key)
{
    if (!log->seen.pool && !hash_map_init(&log->seen, &log->pool, 0)) {
        log->seen = (hash_map){0};
        return false;
    }
    const void **slot = hash_map_slot(&log->seen, key);
    if (slot)
        *slot = log;
    return slot;
}

void events_report(event_log *log, const box_event *event)
{
    char key[PATH_MAX + sizeof event->answer.reason + 32];
    /* One host can be refused for several reasons, such as two paths that a secret does not allow.
     */
    snprintf(key, sizeof key, "%d %d %u %s %s", (int)event->kind, event->answer.allowed,
             event->port, event->subject, event->kind == EVENT_CONNECT ? event->answer.reason : "");
    if (!log->listener.hear || (log->seen.pool && hash_map_get(&log->seen, span_of(key))))
        return;
    size_t *listed = event->answer.allowed ? &log->connections : &log->refusals;
    if (*listed == LIMIT_LISTED_EVENTS || !remember(log, span_of(key))) {
        log->unlisted++;
        return;
    }
    ++*listed;
    log->listener.hear(log->listener.context, event);
}

size_t events_restart(event_log *log)
{
    size_t unlisted = log->unlisted;
    arena_free(&log->pool);
    *log = (event_log){.listener = log->listener};
    return unlisted;
}

void events_free(event_log *log)
{
    arena_free(&log->pool);
}
