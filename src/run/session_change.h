/* The steps that a gated change adds to a session. run/change/workspace.h tells of its parts. */
#pragma once

#include "run/change/results.h"
#include "run/change/views.h"
#include "run/session.h"

#define UNCOMMITTED_WORK "you have uncommitted work, which the agent does not see"

struct change_run {
    plan reach; /* the agent's plan, as if it worked in the user's files */
    workspace space;
    git_template boxed_git;
    project_view view; /* the agent's */
    verification *verifications;
    size_t verification_count;
    agent_limits verify_limits; /* the agent's, before a caller shortens those for one command */

    bool has_unseen_work; /* a command has run since the change was last gathered */
    gathered_change gathered;
    bool is_gathered;
    fault cause; /* why it could not be gathered */
};

/* Sets `run->change`, which the caller ends with change_close(). Unless the run is dry, it makes
 * the private copy. */
bool change_open(session *run, fault *error);

/* Adds what to tell the agent of the private copy, the verifying commands and the policy. */
void change_add_brief(buffer *out, const change_settings *settings, const draft *judged);

/* Checks the folder in which a command is to start, and fails if the copy lacks it. If `*folder` is
 * NULL, that means the current folder, or the territory where that will not do. */
bool change_settle_folder(const session *run, const char **folder, fault *error);

/* Readies the agent's view before each of its boxes. */
bool change_ready_for_agent(session *run, fault *error);

/* Gathers the change and runs each verifying command. It fails only if their results could not be
 * found out. What the agent or the commands did wrong is for change_judge() to say, which makes the
 * change's document and judges that. */
bool change_verify(session *run, int *status, fault *error);
void change_judge(session *run, draft *judged);

/* Keeps for `vetbox diff` the work of an agent that failed or gave up. */
void change_keep_unjudged(session *run);

/* The two steps of landing.h. The caller puts the trace in place between them. */
bool change_prepare_landing(session *run, fault *error);
bool change_land(session *run, fault *error);

void change_close(change_run *change);
