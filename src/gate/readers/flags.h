/* What a user says about how to read a document. */
#pragma once

#include "gate/readers/readers.h"

/* As typed. Each may be NULL. */
typedef struct {
    const char *format, *encoding, *project, *baseline_project, *sheet;
    const char *const *columns; /* each is FIELD=HEADING, and NULL ends them */
} reading_flags;

bool reading_flags_check(reading_flags flags, fault *error);

/* For the rest, `flags` have been checked, and must outlast the input. */
const input_format *input_format_as_flagged(const char *path, reading_flags flags);
void input_apply_flags(input *in, reading_flags flags);

/* The caller ends with input_free(). */
input input_as_flagged(input_role role, const char *path, reading_flags flags);

/* A baseline whose name says nothing has the format that was given for its document. */
void input_apply_flags_to_baseline(input *baseline, reading_flags flags);
