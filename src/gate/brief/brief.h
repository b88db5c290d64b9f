/* This folder says what a policy wants, before anything is written: as text for a model, and as
 * JSON Schema. It speaks of documents in JSON.
 *
 * Start at outline.h. The files from_*.c gather an outline from the parts of a policy, and the rest
 * word it. docs/reference/briefs.md describes the results. */
#pragma once

#include "gate/policy/policy.h"

typedef enum { BRIEF_TEXT, BRIEF_SCHEMA, BRIEF_STRICT_SCHEMA } brief_format;

/* What users call the format with this number. NULL after the last. */
const char *brief_format_at(size_t index);

/* The result ends with a line end. A strict schema cannot be had of every policy. `as_of` is the
 * date to try an example by, and need not be valid. */
bool brief_add(buffer *out, const policy *rules, brief_format format, moment as_of, fault *error);

/* The part of the text that a writer needs whose document has the wrong shape. For a policy with a
 * [shape] that is all but the example, since its rules cannot judge what does not fit. */
void brief_add_reminder(buffer *out, const policy *rules);
