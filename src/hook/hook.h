/* This folder answers the hooks of Claude Code, Codex and Gemini CLI, here called clients. An
 * answer is advice to a client that asks for it: it confines nothing and releases nothing.
 * Start at hook_answer() below.
 *
 *     event.h                            the event, as the client sends it
 *     tools.h, patch.h, unwrapping.h     what a call of a tool would read, write and run
 *     readings.h, patterns.h, spaces.h   the whole paths that a written one may mean
 *     permission.h                       whether the zones allow all that
 *     blocks.h, stop_cap.h               how often a stop may be blocked
 *     install.h, settings.h              `hook --install`
 *     clients.h, cautions.h              how the clients differ */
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

/* Decides on one event, and adds to `text` what is to be said. Every error blocks. `unread` is why
 * the event could not be read, or NULL. */
hook_outcome hook_answer(const hook_setting *setting, const hook_event *event, const fault *unread,
                         buffer *text);
