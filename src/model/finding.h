/* Findings, and the stream that counts them and hands them to reports and traces.
 *
 * Whoever judges writes a message into the stream and sends it with a finding_subject. The stream
 * makes a `finding` of those, with a path and a position, and gives that to each of its sinks. */
#pragma once

#include "base/date.h"
#include "base/decimal.h"
#include "model/errata.h"
#include "model/input.h"
#include "model/selector.h"

typedef enum { SEVERITY_FAIL, SEVERITY_WARN, SEVERITY_INFO } severity_level;

/* What one check or auditor found. The severity says how much "not ok" matters. */
typedef enum { OUTCOME_ERROR, OUTCOME_NOT_OK, OUTCOME_OK } outcome;
/* The verdict on a whole input. VERDICT_NONE is that of a run which had nothing to judge. */
typedef enum { VERDICT_ERROR, VERDICT_FAIL, VERDICT_PASS, VERDICT_NONE } verdict;

/* What there is to add about a finding that is not ok. The last two are about a waiver itself. */
typedef enum {
    STATUS_NONE,
    STATUS_NOT_ASSESSED,
    STATUS_WAIVED,
    STATUS_WAIVER_EXPIRED,
    STATUS_WAIVER_UNUSED,
} finding_status;

/* The rule id of a finding about a waiver itself. */
#define WAIVER_RULE_ID "WAIVER"

const char *status_name(finding_status status);
const char *severity_name(severity_level severity);
const char *verdict_name(verdict result);

/* Finds the place of an offset in a sheet or an export, where offsets do not count bytes of text.
 * It is the first member of a reader's own struct. */
typedef struct place_map {
    /* Adds to `name` what users call the place: a cell or an activity. */
    position (*find)(const struct place_map *self, size_t offset, buffer *name);
} place_map;

/* The file and the line that a value of a diff is about. */
typedef struct {
    span file;             /* empty if it is about no file */
    uint32_t line;         /* of the new file; 0 for the file as a whole, or if it is deleted */
    uint32_t removed_line; /* of the old file, if it was removed; `line` is then the nearest */
} changed_line;

/* Finds the changed_line of an offset in a diff. It is the first member of a reader's own
 * struct. */
typedef struct change_map {
    changed_line (*find)(const struct change_map *self, size_t offset);
} change_map;

/* What the offsets of a document's values point into. */
typedef struct {
    const place_map *places; /* NULL where they count the bytes of `text` */
    span text;
    uint32_t lines_before;     /* of the file, above `text` */
    const change_map *changes; /* NULL unless `text` holds a diff */
} value_source;

/* Where a value stands for a reader of a report. `changed` is set only in a diff, and `at` is then
 * in its file. */
typedef struct {
    position at;
    changed_line changed;
} value_place;

/* Finds the place of an offset, and adds to `name` that of its cell or activity, if it has one.
 * `positions` is a locator over the source's text. */
value_place source_locate(const value_source *source, locator *positions, size_t offset,
                          buffer *name);

/* The figure that a rule has held against its limits, for a scorecard. A finding that passes has
 * one too. Write the numbers with decimal_show(), which gives JSON's syntax. */
typedef struct {
    bool is_share;       /* `figure` and the limits are percentages; otherwise they are an index */
    decimal part, whole; /* 7 of 120 tasks; or the two terms of the index. `whole` is positive. */
    decimal figure;      /* 5.83, or 0.912: rounded as in the message */
    bool has_min, has_max;
    decimal min, max; /* inclusive */
    span group;       /* the project, or whatever else a share's `per` gives; may be empty */
} finding_measure;

/* One of the items that a finding sums up, such as a task with high float. Its texts are valid
 * UTF-8, each may be empty, and a report must escape them. */
typedef struct {
    /* The item, and the row that people know it by: the task that holds a link, and otherwise the
     * item itself. Both are values of the tree that see_judged() gets, and last until then. They
     * are NULL if the document lacks the item, as it does a task deleted since the baseline. */
    const value *node, *row;
    span id, name; /* of the row */
    span part;     /* the item's own id, if it is not the row: the predecessor that a link names */
    span value;    /* what is at fault, as the rule's `showing` words it: "float 61 days" */
    position at;   /* zero if it has no place in the document */
    span place;    /* as in a finding */
} offender;

/* The offenders of one finding, in the order of the document. */
typedef struct {
    const offender *each;
    size_t count;
} offender_list;

/* A result, or an error in place of one. Its text lasts only for the call that receives it. */
typedef struct {
    outcome result;
    severity_level severity;
    span rule_id; /* empty for an error that no rule met, such as a syntax error */
    span path;
    span message;
    borrowed_words borrowed; /* of `message` */
    const input *source;     /* what `at` points into; NULL if no input is at fault */
    position at;
    span place; /* the cell or the activity at that position; empty in a file that has neither */
    changed_line changed; /* if it names a file, `at` is in that file and not in `source` */
    finding_status status;
    bool is_about_shape; /* a key is missing or unknown, or holds the wrong sort of value */

    /* How much of the start of the message quotes the rule's expression or pattern; or 0. */
    size_t quoting_length;

    /* Of a rule that sums up many items. A finding that is not ok lists all its offenders, though
     * its message names only the first few; but only if some sink `wants_offenders`. */
    const finding_measure *measure; /* NULL if nothing was measured */
    offender_list offenders;
    bool has_offenders; /* it would list them, if a sink wanted that */

    /* For a report that shows the document; each may be NULL. They last until see_judged(). */
    const value *node, *culprit; /* what was judged, and the value to change */
    const value *link;           /* the entry of depends_on that an auditor was judging */
    const value_source *values;  /* set with `culprit` */
} finding;

/* How many findings of each sort there were. `checked` counts all but the errors. */
typedef struct {
    size_t checked, failed, warned, errors, waived;
} finding_counts;

void counts_add_finding(finding_counts *counts, const finding *item);
void counts_add(finding_counts *total, finding_counts more);

/* The findings that an erratum may have changed. */
typedef struct {
    enum { REACH_ALL, REACH_RULE, REACH_AUDITOR } kind;
    span id; /* of the rule, or the start of each id of the auditor */
} errata_reach;

/* A tree that has had its last finding, with what it was judged against. */
typedef struct {
    const value *root;
    const struct derivation *derived;       /* a sink that asks for more values works on a copy */
    const input *baseline;                  /* NULL unless a file was given for it */
    const struct reference_set *references; /* may be NULL */
    moment as_of;                           /* need not be valid */
} judged_document;

/* What receives findings. It is the first member of a report, a trace writer or the like. */
typedef struct finding_sink {
    void (*take)(struct finding_sink *self, const finding *item);
    bool wants_passes;
    /* Optional. Gets each tree after its last finding. */
    void (*see_judged)(struct finding_sink *self, const judged_document *judged);
    /* Optional. Hears of errata that were met, at some time before the verdict. */
    void (*see_errata)(struct finding_sink *self, errata_set met, errata_reach reach);
    bool wants_offenders;
} finding_sink;

/* Gives the finding to each sink that wants it. */
void sinks_take(finding_sink *const *sinks, size_t sink_count, const finding *item);

/* What a finding is about. */
typedef struct {
    span rule_id;
    severity_level severity;
    finding_status status;
    const trail *where;
    span path;                       /* if it has bytes, in place of `where` */
    const value *at;                 /* the value to change, or NULL */
    const struct sheet_field *blank; /* the cell to fill in, which then is the place; or NULL */
    bool is_about_shape;
    size_t quoting_length; /* as in a finding */

    /* What the rule judged, which is a waiver's `self`. NULL if it judged nothing. */
    const value *node;
    const trail *node_trail;

    /* As in a finding. */
    const finding_measure *measure;
    offender_list offenders;
    bool has_offenders;
} finding_subject;

/* Sees each finding that is not ok, and may add to its message. Returns true to waive it. */
typedef struct finding_reviewer {
    bool (*review)(struct finding_reviewer *self, const finding_subject *subject, buffer *message);
} finding_reviewer;

/* What plugins keep for one evaluation, such as the document in their own language's form. */
typedef struct {
    void *kept;
    void (*release)(void *kept);
} plugin_memo;

/* Releases what is kept, and leaves the memo zeroed. */
void plugin_memo_release(plugin_memo *memo);

/* How many failures and errors an input may draw. One more makes its stream full. */
typedef struct {
    size_t base;   /* for any input; 0 for no limit */
    size_t earned; /* by its documents so far */
    size_t used;
} failure_allowance;

static inline failure_allowance allowance_for_rules(size_t rule_count)
{
    return (failure_allowance){.base = LIMIT_FAILURES + rule_count * LIMIT_FAILURES_PER_RULE};
}

static inline void allowance_add_document(failure_allowance *allowance, size_t bytes)
{
    allowance->earned += 1 + bytes / LIMIT_BYTES_PER_FAILURE;
}

static inline bool allowance_covers(failure_allowance allowance, size_t more)
{
    return !allowance.base || allowance.used + more <= allowance.base + allowance.earned;
}

/* The stream. It starts zeroed, and ends with stream_free(). */
typedef struct {
    finding_sink *sinks[3]; /* a report and a trace; or what replay needs */
    size_t sink_count;
    bool wants_passes, wants_offenders;
    finding_reviewer *reviewer;
    plugin_memo for_plugins;
    finding_counts counts;

    failure_allowance failures;
    bool is_full; /* it drops every finding, and whoever is judging should stop */
    const input *document, *baseline;
    const struct reference_set *references;
    value_source values;
    const value *link; /* while an auditor judges one */
    locator positions;
    buffer path, place;
    buffer message; /* of the finding that is being written */
} finding_stream;

/* Does nothing for NULL. */
void stream_add_sink(finding_stream *stream, finding_sink *sink);

/* Say which input the next findings are about, and what the offsets of its values point into. */
void stream_set_document(finding_stream *stream, const input *document);
void stream_set_values(finding_stream *stream, value_source values);

/* These call see_judged() and see_errata() of each sink that has it. */
void stream_show_judged(finding_stream *stream, const struct derivation *derived, moment as_of);
void stream_show_errata(finding_stream *stream, errata_set met, errata_reach reach);
void stream_free(finding_stream *stream);

/* Returns where a value of the document stands, and adds to `place` the name of its cell, its
 * activity or, in a diff, its file. */
position stream_locate(finding_stream *stream, const value *node, buffer *place);

/* Sends a finding with the stream's `message`, and clears that. If memory ran out while the
 * message was written, it sends an error instead. */
void stream_emit(finding_stream *stream, const finding_subject *subject, outcome result);

/* Sends a finding with a message of its own. The reviewer does not see it, so it cannot be
 * waived. */
void stream_send(finding_stream *stream, const finding_subject *subject, outcome result,
                 span message);

/* Counts a passing finding, and builds it only if a sink wants it. */
void stream_pass(finding_stream *stream, const finding_subject *subject, span message);

/* Sends an error that belongs to a whole file and to no rule. */
void stream_fault(finding_stream *stream, const input *source, const fault *error);
