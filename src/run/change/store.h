/* Where the copies for one agent's changes are kept. It lies outside the project, so that no agent
 * can write it and none of the user's tools comes upon a second set of sources.
 *
 *     copy/, clean/    the agent's territory, and all that a verifying box shows; see checkout.h
 *     last.diff        for `vetbox diff`
 *     run/             what lasts for one run only */
#pragma once

#include "box/zones/sandbox.h"

typedef struct {
    const char *folder;
    bool is_held;
    int lock;
} change_store;

#define STORE_LAST_DIFF "last.diff"

/* Sets `folder`, and changes nothing on disk. */
bool store_find(change_store *self, const sandbox *zones, const agent_settings *agent, arena *pool,
                fault *error);

/* Makes the folder, waits for its lock, and empties `run`. It also removes the stores of projects
 * that are gone. */
bool store_take(change_store *self, const char *project_root, fault *error);

/* A path in `run`. */
path_text store_in_run(const change_store *self, const char *name);

/* Removes `run`, and gives up the lock. This accepts a zeroed store. */
void store_release(change_store *self);
