/* The page for `replay`: that of `validate`, and for a run what happened in each attempt. */
#pragma once

#include "gate/replay/html_run.h"
#include "gate/replay/replay.h"

typedef struct {
    replay_observer observer;
    html_page page;
    run_story story;
} replay_page;

/* Starts a page, which fills as replay_trace() tells its `observer` what it recomputes. */
void replay_page_start(replay_page *self);

/* Writes the page. Unless the trace holds, the page shows nothing from it, and only says why.
 * `error` is NULL if replay had an answer. */
void replay_page_write(replay_page *self, const char *trace_path, const replay_result *replayed,
                       const fault *error, output *out);

void replay_page_free(replay_page *self);
