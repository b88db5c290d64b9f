/* What every output format shares. A report receives findings as they come, and keeps none that
 * it can write at once. */
#pragma once

#include "base/system/output.h"
#include "gate/policy/policy.h"

typedef struct {
    verdict result;
    finding_counts counts;
    const char *trace_path; /* both NULL if no trace was written */
    const char *trace_hash;
    moment as_of;
} run_summary;

typedef struct report report;

typedef struct {
    bool always_wants_passes;
    bool wants_offenders;
    bool needs_only_findings; /* and never the document's bytes or nodes, which may then be gone */
    /* `rules` is NULL if the policy did not load. */
    void (*begin)(report *self, const policy *rules, const input *document);
    void (*take)(report *self, const finding *item);
    void (*end)(report *self, const run_summary *summary);
    /* Optional. The first is as a sink's, and the second follows the last document. */
    void (*see_judged)(report *self, const judged_document *judged);
    void (*finish)(report *self);
} report_format;

extern const report_format text_report_format;
extern const report_format json_report_format;

typedef struct {
    bool verbose;
    bool colour;
    bool is_batch;     /* one of several documents */
    size_t most_bytes; /* of feedback, where its reader takes less than is usual; or 0 */
    span left_out;     /* which files of the folders that were given are not judged; may be empty */
} report_style;

struct report {
    finding_sink sink;
    const report_format *format;
    report_style style;
    output *out;
    buffer *complaints; /* lines for standard error */
    bool has_blamed_policy;
    void *state; /* of a format that has `finish` */

    /* For the current document. */
    bool has_waivers;
    bool has_blamed_rule;
    bool has_cut_list; /* a message names only some of its finding's offenders */
    size_t written;
    buffer held; /* what a format writes only at the end */
};

void report_start(report *self, const report_format *format, report_style style, output *out,
                  buffer *complaints);
void report_begin(report *self, const policy *rules, const input *document);
void report_end(report *self, const run_summary *summary);
void report_finish(report *self);
void report_free(report *self);

/* Adds `file:line:column`, or as much of it as is known. */
void add_location(buffer *out, const char *file, position at);

/* Adds `file:line` for a line that a diff changes, and says if it was removed. */
void add_changed_line(buffer *out, changed_line changed);

/* Adds `file:line:column`; or `file:line place` where the file has cells or activities; or the line
 * that a diff changes. */
void add_finding_location(buffer *out, const finding *item);

/* Adds the members of JSON that name a changed file, each after a comma and `space`. */
void add_changed_members(buffer *out, changed_line changed, const char *space);

/* Adds the line `error: file:line:column: message`. `file` may be NULL. */
void add_complaint(buffer *out, const char *file, const fault *error);
