/* The two views of a gated change: the agent's private copy, and the fresh one in which a command
 * verifies. The second is written from git's objects, so it holds nothing of the agent's but what
 * the change itself holds. */
#pragma once

#include "box/zones/view.h"
#include "run/change/boxed_git.h"

/* Makes the agent's view. Every view starts zeroed, and ends with views_free(). */
bool views_make_agents(workspace *space, const git_template *model, project_view *view,
                       fault *error);

/* Readies the agent's view for another box. What the agent has written stays. */
bool views_renew_agents(const workspace *space, project_view *view, fault *error);

/* Makes the view of a verifying command, in place of the last such view. The workspace's clean
 * checkout must hold `files`, and the view's `revealed` must be set. */
bool views_make_fresh(workspace *space, const git_template *model, const tracked_files *files,
                      project_view *view, fault *error);

/* Makes a view that is one overlay on the clean checkout, to try whether the machine can mount
 * that. */
bool views_make_trial(workspace *space, project_view *view, fault *error);

/* Where the agent's copy keeps the absolute `path`, which lies in the territory. */
path_text views_path_in_copy(const workspace *space, const char *path);

/* True if the agent's copy has a folder there, with no link on the way. */
bool views_copy_has_folder(const workspace *space, const char *path);

void views_free(project_view *view);
