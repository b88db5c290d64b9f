/* The coding agents that can call the hook, and where they keep their settings. */
#pragma once

#include "hook/event.h"

typedef struct {
    const char *name;
    const char *folder;
    const char *settings;  /* the file in it that holds the hook */
    const char *overrides; /* another, which can switch hooks off; or NULL */
    const char *events[HOOK_POINT_COUNT];
    unsigned ticks_per_second; /* of its time-outs */
    bool blocks_on_failure;    /* if its settings ask for that */
    bool caps_stops;           /* see stop_cap.h */
    const char *cautions[2];   /* what the hook cannot see there */
    const char *next_step;     /* for the user, once the hook is installed */
} hook_client;

/* Ends with an entry that has no name. */
extern const hook_client hook_clients[];

/* NULL, with `error` set, if there is none. */
const hook_client *hook_client_find(const char *name, fault *error);
