/* The built-in derived values. model/derived.h says what such a value is. */
#pragma once

#include "model/derived.h"

/* `doc`: the document as rules and auditors judge it. An export of a schedule has the dates of its
 * baseline merged in, so an error here is the baseline's fault. */
extern const derived_spec derived_document;

/* Every derived value, and then NULL. */
extern const derived_spec *const derived_values[];
