/* A document with the options that a program gave for it. */
#pragma once

#include "gate/readers/flags.h"
#include "gate/validate/validate.h"
#include "vetbox.h"

/* `work` points into it, so it must not move once it is started. */
typedef struct {
    submission work;
    input document, baseline;
    reading_flags flags;
    arena pool;
} kept_submission;

/* Takes over `document`. Whatever this returns, the caller ends with submission_free(). */
bool submission_start(kept_submission *self, input document, const vetbox_option *options,
                      fault *error);

/* Takes over `baseline`. */
void submission_set_baseline(kept_submission *self, input baseline);

/* Judges it again into a trace, which is left only if the verdict is `expected`. */
bool submission_write_trace(const kept_submission *self, const loaded_policy *loaded,
                            verdict expected, trace_destination where, digest *hash, fault *error);

void submission_free(kept_submission *self);
