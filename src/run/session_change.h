/* The steps that a gated change adds to a session. run/change/workspace.h tells of its parts. */
#pragma once

#include "run/change/results.h"
#include "run/change/views.h"
#include "run/session.h"

#define UNCOMMITTED_WORK "you have uncommitted work, which the agent does not see"

struct change_run {
    plan reach; /* for the workspace */
    workspace space;
    git_template boxed_git;
    project_view view; /* the agent's */
    verification *verifications;
    size_t verification_count;
    agent_limits verify_limits; /* the agent's, before a caller shortens those for one command */

    bool has_unseen_work; /* a command has run since the change was last gathered */
    gathered_change gathered;
    bool is_gathered;
    fault cause; /* if it is not */
};

/* Sets `run->change`, which the caller ends with change_close(). Unless the run is dry, it makes
 * the private copy. */
bool change_open(session *run, fault *error);

void change_add_brief(buffer *out, const change_settings *settings, const draft *judged);

/* Refuses a folder that the copy lacks. For NULL, it chooses one that the copy has. */
bool change_settle_folder(const session *run, const char **folder, fault *error);

bool change_ready_for_agent(session *run, fault *error);

/* Gathers the change and runs each verifying command. What the agent or the commands did wrong is
 * for change_judge() to say, and this fails only if it could not be found out. */
bool change_verify(session *run, int *status, fault *error);
void change_judge(session *run, draft *judged);

/* Keeps for `vetbox diff` the work of an agent that failed or gave up. */
void change_keep_unjudged(session *run);

/* The trace is put in place between these two. */
bool change_prepare_landing(session *run, fault *error);
bool change_land(session *run, fault *error);

void change_close(change_run *change);
