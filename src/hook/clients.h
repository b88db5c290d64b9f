/* The coding agents that can call the hook, and where they keep their settings. */
#pragma once

#include "hook/event.h"

typedef struct {
    const char *name;
    const char *folder;                   /* of its settings, in a project or in the home */
    const char *settings;                 /* the file in it that holds the hook */
    const char *overrides;                /* another, which can switch hooks off; or NULL */
    const char *events[HOOK_POINT_COUNT]; /* its name for each point */
    unsigned ticks_per_second;            /* the unit of its time-outs */
    bool blocks_on_failure;               /* its settings can ask it to block when the hook fails */
    bool caps_stops;                      /* see stop_cap.h */
    const char *cautions[2];              /* what the hook cannot see there */
    const char *next_step;                /* for the user, once the hook is installed */
} hook_client;

/* Ends with an entry that has no name. */
extern const hook_client hook_clients[];

/* The client of that name, or NULL with `error` set. */
const hook_client *hook_client_find(const char *name, fault *error);
