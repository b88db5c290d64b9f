/* What a call of one of the agents' own tools would read, write and run. */
#pragma once

#include "hook/event.h"
#include "hook/readings.h"

/* Paths are as the agent gave them. A tool that is not known here does none of this. */
typedef struct {
    path_dialect dialect;
    name_list reads, writes;
    bool searches_if_absent;    /* for another file with the name of the one to write */
    name_list patterns;         /* of wildcards */
    const char *pattern_folder; /* where those start */
    bool opens_matches;         /* and does not only list them */
    const char *command;        /* a shell line, or NULL */
    const char *command_folder; /* where that starts; NULL for the event's folder */
} tool_call;

/* Reads the call from the event, by the table of known tools in tools.c. */
bool tool_call_read(const hook_event *event, arena *pool, tool_call *call, fault *error);

/* Adds a pattern that matches the names of the tools that can write a file. */
void tools_add_writers_pattern(buffer *out);
