/* This folder turns findings into reports. Start with this file, which has what every format
 * shares. A report receives findings as they come, and keeps none that it can write at once.
 *
 * Each format is one file, which formats.c lists: text.c, json.c, feedback.c, sarif.c, junit.c,
 * github.c, csv.c, portfolio_csv.c and html.c. Those that group findings by rule use tally.h, and
 * grade.h says what a finding means for the verdict.
 *
 * Most other files serve the HTML page. html_page.h puts one document's section together from the
 * files html_*.c, and html_frame.h surrounds it. charts.h draws the document itself, with the help
 * of timeline.h and register.h, and rows.h ties each finding to its row. portfolio.h is the table
 * of many documents. */
#pragma once

#include "base/system/output.h"
#include "gate/policy/policy.h"

/* What is known of a document once it has been judged. */
typedef struct {
    verdict result;
    finding_counts counts;
    const char *trace_path; /* both NULL if no trace was written */
    const char *trace_hash;
    moment as_of;
} run_summary;

typedef struct report report;

/* One format. For each document it gets `begin`, then `take` for each finding, and then `end`. */
typedef struct {
    bool always_wants_passes; /* and not only when the style is verbose */
    bool wants_offenders;
    bool needs_only_findings; /* it never reads the document, which may then be gone */
    /* `rules` is NULL if the policy did not load. */
    void (*begin)(report *self, const policy *rules, const input *document);
    void (*take)(report *self, const finding *item);
    void (*end)(report *self, const run_summary *summary);
    /* Both are optional. `see_judged` gets each tree after its last finding, and `finish` follows
     * the last document. */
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
    buffer *complaints;     /* lines for standard error */
    bool has_blamed_policy; /* standard error has been told of a broken policy */
    void *state;            /* see report_lasting_state() */

    /* For the current document. */
    bool has_waivers;
    bool has_blamed_rule; /* standard error has been told of a rule's error */
    bool has_cut_list;    /* a message names only some of its finding's offenders */
    size_t written;       /* how many findings the format has listed */
    buffer held;          /* what a format writes only at the end */
};

/* Call report_start() once. For each document, call report_begin(), send its findings to `sink`,
 * and call report_end(). After the last, call report_finish() and report_free(). */
void report_start(report *self, const report_format *format, report_style style, output *out,
                  buffer *complaints);
void report_begin(report *self, const policy *rules, const input *document);
void report_end(report *self, const run_summary *summary);
void report_finish(report *self);
void report_free(report *self);

/* Returns what a format with a `finish` keeps from one document to the next. It starts zeroed, and
 * report_finish() frees it. If memory runs out, this marks the output as failed and returns
 * NULL. */
void *report_lasting_state(report *self, size_t size);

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
