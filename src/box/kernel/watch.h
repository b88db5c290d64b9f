/* Finds out which of the agent's calls the box denies, and why. The kernel pauses each watched
 * call. The supervisor reads its path, lets it go on, and then asks the plan. Nothing is enforced
 * here, since the path could change after it was read. */
#pragma once

#include "box/kernel/inside.h"
#include "box/zones/event_log.h"

/* What a call needs of its path, to succeed outside the box. */
typedef enum {
    NEEDS_FILE,    /* the call fails anyway if there is none */
    NEEDS_NO_FILE, /* it fails anyway if there is one */
    NEEDS_NOTHING,
} precondition;

enum { NO_ARGUMENT = -1 };

/* One path that a watched system call takes. `folder`, `path` and `open_flags` are places among its
 * arguments, or NO_ARGUMENT. */
typedef struct {
    int call;
    event_kind kind;
    int folder, path, open_flags;
    precondition needs;
    bool follows_link;
} watched_path;

/* The paths of all watched calls. A call that takes two paths has two rows. */
extern const watched_path watched_paths[];
extern const size_t watched_path_count;

/* The supervisor's side of the watch. */
typedef struct {
    const box *self;
    int calls; /* the descriptor on which paused calls arrive */
    int root;  /* of the box's file system */
    event_log *log;
} watcher;

/* Starts to take paused calls from the descriptor `calls`. */
void watch_start(watcher *watch, int calls);

/* Lets the call that is waiting go on, and reports it if the box denies it. */
void watch_take_call(const watcher *watch);

/* What one call tried to do with one path. A relative path starts at `folder`. */
typedef struct {
    event_kind kind;
    precondition needs;
    bool follows_link;
    path_text folder, path;
} attempted_access;

/* Reports the attempt as an event, if the box denies it. */
void watch_explain(const watcher *watch, const attempted_access *attempt);
