/* This folder writes traces, and reads them back for replay. A trace is a file of JSON records, one
 * on each line, in which each record holds the hash of the one before. docs/reference/traces.md
 * describes the format.
 *
 * Start with this file, which spells each record. Writing and replay both use it, so they cannot
 * drift apart. To write, writer.h passes records through backlog.h to chain.h, which hashes them.
 * To replay, reader.h steps through the records and checks their hashes, opening.h takes the inputs
 * out, and comparer.h holds the recomputed findings against the recorded ones. For an older trace,
 * drift.h and ledger.h decide whether errata explain the differences. The run_*.h files do the same
 * for the records of a gated run. */
#pragma once

#include "base/date.h"
#include "base/limits.h"
#include "gate/readers/readers.h"
#include "gate/trace/chain.h"
#include "model/registry.h"

enum {
    /* Rises when a record changes shape. Every earlier format must still replay. */
    TRACE_FORMAT = 1,

    /* Rises when a release changes any message or result; tests/traces enforces that.
     * Revision 0 is vetbox 0.1.0, whose traces have no format. */
    TRACE_REVISION = 2,
    TRACE_FIRST_FORMATTED_REVISION = 1,
};

/* The name and the format of one reference. */
typedef struct {
    char name[LIMIT_REFERENCE_NAME_BYTES + 1];
    const input_format *format;
} reference_option;

/* All that affects a document's findings, besides the inputs. */
typedef struct {
    const input_format *document_format;
    char encoding[LIMIT_ENCODING_NAME_BYTES + 1]; /* these are empty unless a flag gave them */
    char project[LIMIT_PROJECT_NAME_BYTES + 1];
    char baseline_project[LIMIT_PROJECT_NAME_BYTES + 1];
    char sheet[LIMIT_SHEET_NAME_BYTES + 1];
    char columns[LIMIT_COLUMN_FLAGS][LIMIT_COLUMN_FLAG_BYTES + 1]; /* each is FIELD=HEADING */
    size_t column_count;
    const input_format *baseline_format; /* NULL unless the baseline is an input of its own */
    moment as_of;                        /* not valid if there is none */
    reference_option references[LIMIT_REFERENCES]; /* in the order of their names */
    size_t reference_count;
} judging_options;

/* The first record of a trace. */
typedef struct {
    size_t revision;
    span version;
    bool is_run; /* then each output has options of its own */
    judging_options options;
    plugin_list plugins;
} trace_header;

/* The record that follows a document's findings. That is the verdict, which ends the trace, or in a
 * gated run the result of one output. */
typedef enum { CLOSING_VERDICT, CLOSING_RESULT } closing_kind;

/* Adds the options as a JSON object. */
void record_add_options(buffer *out, const judging_options *options);

/* Each of these adds the body of one record, which is its JSON without the hashes and the closing
 * brace. chain_seal() completes it. */
void record_add_header(buffer *out, const trace_header *header);
void record_add_output(buffer *out, span file, const judging_options *options);
void record_add_finding(buffer *out, const finding *item, size_t seq);
void record_add_closing(buffer *out, closing_kind kind, verdict result, finding_counts counts);

/* Writes and seals the record of an input. That may be large, so it goes into the chain piece by
 * piece. */
void record_write_input(chain *links, const input *in, const digest *sha256);
