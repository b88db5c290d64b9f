/* What a user says about how to read a document. */
#pragma once

#include "gate/readers/readers.h"

/* The flags as they were typed. Each may be NULL. */
typedef struct {
    const char *format, *encoding, *project, *baseline_project, *sheet;
    const char *const *columns; /* each is FIELD=HEADING, and NULL ends them */
} reading_flags;

/* Refuses an unknown format or encoding, a name that is too long, and a malformed --column. */
bool reading_flags_check(reading_flags flags, fault *error);

/* The functions below take flags that have been checked, and that outlast the input. This one gives
 * the format that a document's name and the flags choose, without reading it. */
const input_format *input_format_as_flagged(const char *path, reading_flags flags);
void input_apply_flags(input *in, reading_flags flags);

/* Reads a file, and applies the flags to it. The caller ends with input_free(). */
input input_as_flagged(input_role role, const char *path, reading_flags flags);

/* A baseline whose name says nothing has the format that was given for its document. */
void input_apply_flags_to_baseline(input *baseline, reading_flags flags);
