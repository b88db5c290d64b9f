/* What a file is, for a program that helps its user to choose a policy and to point at columns.
 * Nothing is judged. docs/reference/c-library.md describes the JSON. */
#pragma once

#include "gate/validate/loaded_policy.h"

/* Adds one JSON object to `out`. `rules` says whose columns to look for in a sheet, and may be NULL
 * for those of the likeliest pack. Fails if the file cannot be read at all. */
bool glance_add(buffer *out, const input *source, const policy *rules, const registry *known,
                fault *error);
