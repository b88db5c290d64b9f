/* One document, from bytes to sinks. */
#pragma once

#include "gate/trace/writer.h"
#include "gate/validate/loaded_policy.h"
#include "model/reference.h"

/* A document, and all else that its findings depend on besides the policy. */
typedef struct {
    const input *document;
    const input *baseline; /* may be NULL, even if the document names a baseline's project */
    moment as_of;          /* if valid, in place of the policy's */
    size_t threads;        /* with more than one, findings in JSON Lines come without nodes */
    const reference_set *references; /* may be NULL */
    bool is_gated;                   /* it is the output of an agent, in a run or a hook */
} submission;

/* Sends every finding and error to `stream`. Validation, tests and replay all come through here.
 * It takes the date as it is given, so that replay never reads the clock. */
verdict validate_into(finding_stream *stream, const loaded_policy *loaded, submission work);

typedef struct {
    verdict result;
    finding_counts counts;
    moment as_of;      /* the date that was used; give it again to get the same findings */
    buffer trace_path; /* empty unless a trace was written */
    digest trace_hash;
    fault trace_error; /* if one was asked for and was not written */
} validation;

/* Refuses a destination at which a trace would replace the policy or a file that it names. */
bool trace_destination_spares_policy(trace_destination where, const loaded_policy *loaded,
                                     fault *error);

/* `sink` may be NULL, and so may both parts of `trace`. A trace that cannot be written is sent to
 * `sink` as an error, and makes the verdict one. The caller ends with validation_free(). */
void validate_document(const loaded_policy *loaded, submission work, finding_sink *sink,
                       trace_destination trace, validation *done);

/* The same for one output of a run, whose trace is open. */
void validate_output(const loaded_policy *loaded, submission work, finding_sink *sink,
                     trace_writer *trace, validation *done);

void validation_free(validation *done);
