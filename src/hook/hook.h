/* The answer to one event. It is advice to an agent that asks for it, and releases nothing. */
#pragma once

#include "hook/event.h"
#include "model/registry.h"

typedef struct {
    const char *config; /* or NULL, to look for one */
    const char *agent_name;
    const registry *known;
    char *const *environment;
} hook_setting;

typedef enum {
    HOOK_BLOCK,   /* the text is for the agent */
    HOOK_GIVE_UP, /* it may stop, though all is not well; the text is for the user */
    HOOK_BRIEF,   /* it passes, and the text is for the model to know */
    HOOK_PASS,
} hook_outcome;

/* Every error blocks. `unread` is why the event could not be read, or NULL. */
hook_outcome hook_answer(const hook_setting *setting, const hook_event *event, const fault *unread,
                         buffer *text);
