/* Reads the records of a gated run that replay cannot recompute, such as its plan, commands and
 * denials. It can only check that they stand in the right order. */
#pragma once

#include "gate/trace/reader.h"

/* Whether the current record has this type. */
bool run_reader_sees(trace_reader *in, const char *type);

/* What a plan says of the outputs. The texts live in the pool that run_read_plan() was given. */
typedef struct {
    span file;
    span release; /* no bytes if it has none */
} planned_output;

typedef struct {
    const planned_output *outputs;
    size_t output_count, attempts;
} recorded_plan;

/* Reads the first plan, and leaves the reader on it. */
bool run_read_plan(trace_reader *in, arena *pool, recorded_plan *planned);

typedef struct {
    size_t commands, denials, connections;
} run_tally;

/* A callback that gets each record that is stepped over. */
typedef struct {
    void (*see)(void *context, const value *record);
    void *context;
} record_watcher;

/* Steps over any plans, and commands with their events and exits. Returns whether there was any. */
bool run_skip_commands(trace_reader *in, run_tally *tally, record_watcher watcher);

/* Steps over the record of this release, or reports that it is not here. */
void run_expect_release(trace_reader *in, const planned_output *passed, const digest *sha256);
