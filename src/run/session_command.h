/* One command of a session, from its record in the trace to that of its exit. */
#pragma once

#include "run/session.h"

/* The agent's own command needs only `start`. */
typedef struct {
    launch *start;
    const verify_settings *verify;
    bool is_on_base;
    outbox_reader outbox;
    buffer *transcript;
} session_command;

/* Runs it, unless it is blocked. The result is as box_run()'s. */
bool session_confine(session *run, session_command wanted, int *status, fault *error);

void session_record_plan(session *run, const launch *start);
