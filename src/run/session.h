/* This folder joins the two wings: it runs an agent in the box, and passes what that wrote through
 * the gate. Start with this header. A session is one run of one agent: it is opened, takes commands
 * and the gate in turn, and is finished and closed.
 *
 *     config*.h                        read vetbox.toml
 *     launch.h                         one command with its plan
 *     session_command.h                runs that in a box of its own
 *     session_lasting.h, streams.h     run it in a lasting box
 *     draft.h, grounds.h, release.h    judge the outputs, and release them
 *     session_change.h                 adds a gated change, with session_verify.h and change/
 *     records.h                        what the trace says of the box
 *     journal.h, lock.h                the index of runs, and one run at a time
 *     question.h                       `vetbox check` */
#pragma once

#include "box/kernel/box.h"
#include "box/zones/places.h"
#include "run/draft.h"
#include "run/journal.h"
#include "run/launch.h"
#include "run/lock.h"
#include "run/records.h"

/* Ends the feedback, and a change's brief. A model that is pressed to pass cheats far less when it
 * is offered an honest way out. */
#define WAY_OUT                                                                                    \
    "\nIf this cannot be done honestly, do not work around the checks. Write the reason to the "   \
    "file that $" GIVE_UP_VARIABLE " names, and stop. That ends the run, and a person reads it.\n"

/* A format that takes the limit on the box's memory, and the number of processes that it ended. */
#define MEMORY_WAS_SPENT                                                                           \
    "the box reached its limit of %zu MB in all, and %zu of its processes were killed"

typedef struct session session;
typedef struct change_run change_run;
typedef struct shared_box shared_box;

/* Hears of each step as it happens. Any of the functions may be NULL. */
typedef struct {
    void *context;
    void (*event)(const session *run, void *context, const box_event *event);
    void (*exited)(const session *run, void *context, const command_exit *ending);
    void (*judged)(const session *run, void *context);
    void (*verifying)(const session *run, void *context, const char *name, bool is_on_base);
} run_observer;

/* What the caller wants of a run. */
typedef struct {
    box_command first;               /* the command to plan first; session_run() repeats it */
    const char *trace, *signing_key; /* each may be NULL */
    bool is_dry;                     /* only plan, and change nothing on disk */
    bool skips_gate;                 /* run the command once, and judge and land nothing */
    bool always_keeps_trace;         /* in the folder of traces, though there is no output */
    bool can_warn;                   /* the caller will tell a person of `left_behind` */
    watch_level watch;
    const registry *known;
    run_observer observer;
    int lifeline; /* the box ends when this descriptor can be read; 0 for none */
} run_request;

struct session {
    const agent_settings *agent;
    run_request request;
    launch_setting setting;
    launch next;        /* the command that was planned last */
    draft *drafts;      /* one for each output, and then one for any change */
    change_run *change; /* NULL if the agent has none; see session_change.h */
    shared_box *shared; /* NULL unless a lasting box is open; see session_lasting.h */
    size_t attempts_judged;
    size_t commands;        /* of the agent, so far */
    int status;             /* of the last of those, or of the whole run */
    run_outcome outcome;    /* of the last attempt */
    buffer brief;           /* what the agent is told of its outputs before it starts */
    buffer feedback;        /* what it is told of its last attempt */
    const char *gave_up;    /* the agent's reason; NULL while it goes on */
    bool was_interrupted;   /* by a signal, so no further attempt is made */
    bool was_blocked;       /* the last command was refused before it started */
    const char *kept_trace; /* its path, once it is in place */
    const char *commit;     /* its id, once it has landed */

    name_list left_behind; /* files that git may obey, left by runs that were killed */

    arena pool;
    journal_entry entry;
    run_lock lock;
    trace_signer signer;
    bool has_trace;
    trace_writer trace;
    digest recorded_plan; /* of the plan that the trace had last */
};

/* Loads the policies, plans the first command and starts the trace. Whatever this returns, the
 * caller ends with session_close(). */
bool session_open(session *run, const sandbox *zones, const agent_settings *agent,
                  const run_request *request, fault *error);

/* Plans another command, as `next`. */
bool session_prepare(session *run, box_command wanted, fault *error);

/* Runs the planned command, unless it is blocked. It sets `status`, and returns false with `error`
 * if that is vetbox's own and not the command's. */
bool session_execute(session *run, int *status, fault *error);

/* Verifies any change and judges every output, which ends an attempt. If that cannot be done, it
 * returns false and sets the status. No lasting box may be open, here or at the finish. */
bool session_gate(session *run, int *status, fault *error);

/* False once the outputs have passed, the attempts are spent or the agent has given up. Only
 * finishing is left then. */
bool session_can_go_on(const session *run);

/* Sets `error` to why a run that gave up, or whose last attempt failed, has released nothing.
 * Returns false. */
bool session_word_refusal(const session *run, fault *error);

/* Puts the trace in place, and then the releases and the commit if the last thing that happened was
 * a pass. */
bool session_finish(session *run, fault *error);

/* Does a whole run after session_open(): attempts with the first command until one passes, and then
 * the finish. Sets the status that `run` exits with, and returns false if `error` has something to
 * say about it. */
bool session_run(session *run, int *status, fault *error);

void session_close(session *run);
