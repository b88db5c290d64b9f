/* This folder takes a document from its bytes to a verdict. Start with this file:
 * validate_document() is what the command and the library call. loaded_policy.h loads the policy,
 * from disk or from those that bundled.h lists. document.h reads the documents that an input holds,
 * and references.h the further ones that rules see. judging.h applies the policy to each. Above
 * this file, batch.h judges the many files that document_list.h finds, and policy_test.h runs a
 * policy's own tests. */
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

/* Judges the submission, and sends every finding and error to `stream`. Validation, policy tests
 * and replay all come through here. It takes the date as it is given, so that replay never reads
 * the clock. */
verdict validate_into(finding_stream *stream, const loaded_policy *loaded, submission work);

/* The outcome of judging one submission. */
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

/* Judges the submission, and writes its trace if `trace` names a place for one. The findings go to
 * `sink`, which may be NULL. A trace that cannot be written is sent to `sink` as an error, and
 * makes the verdict an error. The caller ends with validation_free(). */
void validate_document(const loaded_policy *loaded, submission work, finding_sink *sink,
                       trace_destination trace, validation *done);

/* Judges one output of a gated run, and adds it to the trace of that run, which is already open. */
void validate_output(const loaded_policy *loaded, submission work, finding_sink *sink,
                     trace_writer *trace, validation *done);

void validation_free(validation *done);
