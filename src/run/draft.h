/* One output of an agent as the gate sees it: its policy, its grounds, and the bytes that were
 * judged last. */
#pragma once

#include "box/zones/sandbox.h"
#include "gate/report/report.h"
#include "run/grounds.h"

#include <sys/stat.h>

typedef struct {
    const gated_output *spec;
    loaded_policy policy;
    grounds against;
    size_t feedback_bytes; /* the most feedback that the agent can take; 0 for the usual */
    struct stat earlier;   /* of the file that was there before the run; zeroed if none was */
    input document;
    validation done;
    buffer feedback;
    bool is_released;
} draft;

/* Loads the policy and the grounds. Whatever this returns, the caller ends with draft_free(). */
bool draft_start(draft *self, const gated_output *spec, const registry *known, fault *error);

/* Adds what to tell the agent about this output before it starts. */
void draft_add_brief(buffer *out, const draft *self);

/* The same without the sentence that names the file. */
void draft_add_demands(buffer *out, const draft *self);

/* Adds a line for standard error about each of its grounds that no rule reads. */
void draft_add_unused(buffer *out, const draft *self);

/* Notes the file that is at the output's path. From now on, that counts as missing until it
 * changes, so that an earlier run's work cannot pass as this one's. */
void draft_remember_earlier(draft *self);

/* Reads the output's file, or gives an unreadable input that says why not. Only a regular file is
 * read, and no link is followed. This needs nothing but `spec`. */
input draft_read(const draft *self);

/* Reads the file and judges it, which sets `done` and `feedback`. `trace` may be NULL. This cannot
 * fail: whatever is wrong with the file goes into the verdict. */
void draft_judge(draft *self, trace_writer *trace);

/* The same for a document that vetbox made, which the draft then owns. */
void draft_judge_input(draft *self, input document, trace_writer *trace);

/* Judges the bytes that were read last, and returns the report. The caller frees that and
 * `done`. */
buffer draft_report(const draft *self, const report_format *format, trace_writer *trace,
                    validation *done);

void draft_free(draft *self);
