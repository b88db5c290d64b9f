/* One event of an agent's hook. Claude Code, Codex and Gemini CLI send the same shape under
 * different names. */
#pragma once

#include "base/error.h"
#include "model/value.h"

typedef enum { BEFORE_TOOL, AFTER_TOOL, AT_STOP, AT_START, HOOK_POINT_COUNT } hook_point;

typedef struct {
    hook_point point;
    span name;          /* the client's own name for that point */
    const char *folder; /* absolute, but not resolved */
    span session;       /* may be empty */
    span tool;          /* empty at a start or a stop */
    const value *tool_input;
    bool was_sent_back; /* a stop that follows a blocked one */
} hook_event;

/* Parses an event. `source` must be followed by a NUL. Even if this fails, it sets `point` for a
 * stop where it can, so that the error counts as an attempt and cannot block for ever. */
bool hook_event_read(span source, arena *pool, hook_event *event, fault *error);
