/* This folder says what a policy wants, before anything is written: as text for a model, and as
 * JSON Schema. It speaks of documents in JSON.
 *
 * Start at outline.h. The files from_*.c gather an outline from the parts of a policy, and
 * settled.c tells them which conditions are already decided. The files *_words.c and *_schema.c
 * word it, example.c finds a document to show, and brief.c puts the parts together.
 * docs/reference/briefs.md describes the results. */
#pragma once

#include "gate/policy/policy.h"

typedef enum { BRIEF_TEXT, BRIEF_SCHEMA, BRIEF_STRICT_SCHEMA } brief_format;

/* What users call the format with this number. NULL after the last. */
const char *brief_format_at(size_t index);

/* Adds the brief, which ends with a line end. It fails for a strict schema if the policy has none.
 * `as_of` is the date to try an example by, and need not be valid. */
bool brief_add(buffer *out, const policy *rules, brief_format format, moment as_of, fault *error);

/* Adds the part of the text that helps a writer whose document has the wrong shape. For a policy
 * with a [shape] the rules come too, since they cannot judge what does not fit. */
void brief_add_reminder(buffer *out, const policy *rules);
