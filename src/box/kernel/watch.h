/* Tells why a call was refused. The kernel pauses each watched call, the supervisor reads its path
 * and lets it go on, and then asks the plan. Nothing is enforced here: the path could change after
 * it was read. */
#pragma once

#include "box/kernel/inside.h"
#include "box/zones/event_log.h"

typedef enum {
    NEEDS_FILE,    /* the call fails anyway if there is none */
    NEEDS_NO_FILE, /* it fails anyway if there is one */
    NEEDS_NOTHING,
} precondition;

enum { NO_ARGUMENT = -1 };

/* One path of one system call. The numbers are places among its arguments. */
typedef struct {
    int call;
    event_kind kind;
    int folder, path, open_flags;
    precondition needs;
    bool follows_link;
} watched_path;

/* Rows of one call stand together. */
extern const watched_path watched_paths[];
extern const size_t watched_path_count;

typedef struct {
    const box *self;
    int calls; /* where they arrive */
    int root;  /* of the box's file system */
    event_log *log;
} watcher;

void watch_start(watcher *watch, int calls);

/* Takes the call that is waiting. */
void watch_take_call(const watcher *watch);

typedef struct {
    event_kind kind;
    precondition needs;
    bool follows_link;
    path_text folder, path;
} attempted_access;

/* Reports it if the box refuses it. */
void watch_explain(const watcher *watch, const attempted_access *attempt);
