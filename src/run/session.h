/* One run of one agent: open, then commands and the gate in turn, then finish and close. */
#pragma once

#include "box/kernel/box.h"
#include "box/zones/places.h"
#include "run/draft.h"
#include "run/journal.h"
#include "run/launch.h"
#include "run/lock.h"
#include "run/records.h"

/* A model that is pressed to pass cheats far less when it is offered an honest way out. */
#define WAY_OUT                                                                                    \
    "\nIf this cannot be done honestly, do not work around the checks. Write the reason to the "   \
    "file that $" GIVE_UP_VARIABLE " names, and stop. That ends the run, and a person reads it.\n"

/* For the limit, and for how many processes it ended. */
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

typedef struct {
    box_command first;
    const char *trace, *signing_key; /* each may be NULL */
    bool is_dry;                     /* only plan, and change nothing on disk */
    bool skips_gate;                 /* run the command once, and judge and land nothing */
    bool always_keeps_trace;         /* in the folder of traces, though there is no output */
    bool can_warn;                   /* a person will hear of `left_behind` */
    watch_level watch;
    const registry *known;
    run_observer observer;
    int lifeline; /* as a box_job's */
} run_request;

struct session {
    const agent_settings *agent;
    run_request request;
    launch_setting setting;
    launch next;
    draft *drafts;      /* one for each output, and then one for any change */
    change_run *change; /* NULL if the agent has none; see session_change.h */
    shared_box *shared; /* NULL unless a lasting box is open; see session_lasting.h */
    size_t attempts_judged;
    size_t commands; /* of the agent, so far */
    int status;      /* of the last of those, or of the whole run */
    run_outcome outcome;
    buffer brief;        /* on all the outputs */
    buffer feedback;     /* on the last attempt */
    const char *gave_up; /* the agent's reason; NULL while it goes on */
    bool was_interrupted;
    bool was_blocked;       /* the last command, before it started */
    const char *kept_trace; /* its path, once it is in place */
    const char *commit;     /* its id, once it has landed */

    name_list left_behind; /* by earlier runs that were killed: files that git may obey */

    arena pool;
    journal_entry entry;
    run_lock lock;
    trace_signer signer;
    bool has_trace;
    trace_writer trace;
    digest recorded_plan;
};

/* Loads the policies, plans the first command and starts the trace. Whatever this returns, the
 * caller ends with session_close(). */
bool session_open(session *run, const sandbox *zones, const agent_settings *agent,
                  const run_request *request, fault *error);

/* Plans another command. */
bool session_prepare(session *run, box_command wanted, fault *error);

/* Runs the planned command, unless it is blocked. The result is as box_run()'s. */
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

/* All of that, with the first command for every attempt. Sets the status that `run` exits with, and
 * returns false if there is something to say about it. */
bool session_run(session *run, int *status, fault *error);

void session_close(session *run);
