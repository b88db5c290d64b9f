/* What the Python package hears after each step of a session: one line of JSON. */
#pragma once

#include "run/session.h"

typedef struct {
    int status;
    bool is_misuse; /* an error lies in the request or the configuration, not in the machine */
    bool has_judged;
    size_t memory_kills;
    buffer denials, new_files; /* members of JSON lists, each after a comma */
} session_reply;

/* An observer that gathers what happens in the box into `reply`. */
run_observer session_reply_observer(session_reply *reply);

/* Starts the next reply. It keeps what a lasting box did since the last one. */
void session_reply_begin(session_reply *reply, bool is_misuse);

/* Adds the reply's line, and frees what the observer gathered. `run` and `error` may be NULL. */
void session_reply_add(session_reply *reply, const session *run, const fault *error, buffer *out);
