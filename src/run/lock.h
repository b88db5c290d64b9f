/* The lock by which an agent has only one gated run at a time. Two would judge each other's
 * files. */
#pragma once

#include "box/zones/sandbox.h"

typedef struct {
    bool is_held;
    int descriptor;
    path_text path;
} run_lock;

/* Takes the lock, and fails at once if another run holds it. The kernel frees it if the process
 * dies. */
bool lock_take(run_lock *lock, const sandbox *zones, const agent_settings *agent, fault *error);

/* Gives it up. This accepts a zeroed lock. */
void lock_release(run_lock *lock);

/* Makes a folder of vetbox's, with a file in it that has git ignore it. */
bool lock_make_ignored_folder(const char *folder, fault *error);
