/* Whether the zones allow a call of a tool. */
#pragma once

#include "box/zones/sandbox.h"
#include "hook/tools.h"

/* A call of a tool, with every path that it may mean. */
typedef struct {
    const sandbox *zones;
    const agent_settings *agent;
    path_text folder; /* where the call's paths start; resolved */
    tool_call call;
    reading_list reads, writes; /* of the call's paths and patterns */
} hook_call;

/* Fills in the rest of `self` from the event. Its `zones` and `agent` must be set. */
bool hook_call_read(hook_call *self, const hook_event *event, arena *pool, fault *error);

/* Adds the reason to `refusal` if the call is refused. Returns false if there is no answer. */
bool hook_call_check(const hook_call *self, buffer *refusal, fault *error);

/* True if the call may write the file at this resolved path. */
bool hook_call_writes(const hook_call *self, const char *resolved);
