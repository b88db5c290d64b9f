/* A document with the options that a program gave for it. */
#pragma once

#include "base/names.h"
#include "gate/readers/flags.h"
#include "gate/report/report.h"
#include "gate/validate/validate.h"
#include "vetbox.h"

/* It owns all that `work` points to, so it must not move once it is started. */
typedef struct {
    submission work;
    input document, baseline;
    reference_set references;
    reading_flags flags;
    name_list columns;
    const char *keeps; /* what VETBOX_OPTION_KEEP says, or NULL */
    bool drops_positions, tries_free;
    arena pool;
} kept_submission;

/* Reads the document and any baseline, and applies the options. Whatever this returns, the caller
 * ends with submission_free(). */
bool submission_start(kept_submission *self, const vetbox_input *document,
                      const vetbox_input *baseline, const vetbox_option *options, fault *error);

/* Reads the references, after a start that succeeded. */
bool submission_add_references(kept_submission *self, const vetbox_reference *given, fault *error);

/* Judges it into `sink`, which may be NULL, and writes no trace. */
run_summary submission_judge(const kept_submission *self, const loaded_policy *loaded,
                             finding_sink *sink);

/* The same into a report of this format, which the caller frees. */
buffer submission_render(const kept_submission *self, const loaded_policy *loaded,
                         const report_format *format, run_summary *summary);

/* Judges it again into a trace, which is left only if the verdict is `expected`. */
bool submission_write_trace(const kept_submission *self, const loaded_policy *loaded,
                            verdict expected, trace_destination where, digest *hash, fault *error);

/* Says that a second judgement was not like the first. Returns false. */
bool submission_refuse_other_result(fault *error);

void submission_free(kept_submission *self);
