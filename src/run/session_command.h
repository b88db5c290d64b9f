/* One command of a session, from its record in the trace to that of its exit. */
#pragma once

#include "run/session.h"

/* A command to run. The agent's own needs only `start`, and the rest is for one that verifies a
 * change. */
typedef struct {
    launch *start;
    const verify_settings *verify;
    bool is_on_base;
    outbox_reader outbox; /* reads its report of tests */
    buffer *transcript;   /* gets what it prints */
    buffer *held_records; /* if set, events' records wait here, each followed by a NUL */
} session_command;

/* Runs the command and records it, unless it is blocked. It sets `status`, and returns false with
 * `error` if that is vetbox's own and not the command's. */
bool session_confine(session *run, session_command wanted, int *status, fault *error);

/* Adds the plan to the trace, if the run has one. */
void session_record_plan(session *run, const launch *start);

/* The steps of session_confine(), for a lasting box, which takes them in another order. */
typedef struct {
    session *run;
    session_command command;
} command_in_session;

/* The job that the box is given for this command. `self` must last as long as the job. */
box_job session_describe_job(command_in_session *self);

/* Fails if the command is blocked, or its subject is out of reach. */
bool session_check_command(command_in_session *self, fault *error);

/* Adds the start of a command's record to the trace, for the caller to seal. */
buffer *session_begin_command_record(session *run, const launch *start);

/* Describes how a command ended: what `end` says, and which files that git may obey have changed
 * since `since`. */
command_exit session_describe_exit(session *run, launch *start, box_ending end,
                                   struct timespec since);

/* Records the exit. The observer hears of it only if the command was the agent's own. */
void session_conclude_command(session *run, const command_exit *ending, bool is_agents);
