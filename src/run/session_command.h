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
    buffer *held_records; /* if set, events' records wait here, each followed by a NUL */
} session_command;

/* Runs it, unless it is blocked. The result is as box_run()'s. */
bool session_confine(session *run, session_command wanted, int *status, fault *error);

void session_record_plan(session *run, const launch *start);

/* The steps of session_confine(), for a lasting box, which takes them in another order. */
typedef struct {
    session *run;
    session_command command;
} command_in_session;

/* `self` must last as long as the job. */
box_job session_describe_job(command_in_session *self);

/* Fails if the command is blocked, or its subject is out of reach. */
bool session_check_command(command_in_session *self, fault *error);

/* Adds the start of a command's record to the trace, for the caller to seal. */
buffer *session_begin_command_record(session *run, const launch *start);

/* What `end` says, and the files that git may obey and that have changed since `since`. */
command_exit session_describe_exit(session *run, launch *start, box_ending end,
                                   struct timespec since);

/* Records it, and tells the observer unless the command verified a change. */
void session_conclude_command(session *run, const command_exit *ending, bool is_agents);
