/* How each record is spelt. Writing and replay both come here, so they cannot drift apart. */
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

typedef struct {
    size_t revision;
    span version;
    bool is_run; /* then each output has options of its own */
    judging_options options;
    plugin_list plugins;
} trace_header;

/* What follows a document's findings. In a run that is a result, since a verdict ends the trace. */
typedef enum { CLOSING_VERDICT, CLOSING_RESULT } closing_kind;

/* Adds a JSON object. */
void record_add_options(buffer *out, const judging_options *options);

/* These add a body, ready for chain_seal(). */
void record_add_header(buffer *out, const trace_header *header);
void record_add_output(buffer *out, span file, const judging_options *options);
void record_add_finding(buffer *out, const finding *item, size_t seq);
void record_add_closing(buffer *out, closing_kind kind, verdict result, finding_counts counts);

/* An input may be large, so it goes into the chain piece by piece, and is sealed. */
void record_write_input(chain *links, const input *in, const digest *sha256);
