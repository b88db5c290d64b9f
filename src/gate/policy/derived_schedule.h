/* The derived values that come from recomputing a schedule, or from comparing it with its baseline.
 */
#pragma once

#include "model/derived.h"

/* The error for a rule that looks into a value which needs a baseline, when there is none. */
#define NO_BASELINE                                                                                \
    "there is no baseline; give one with --baseline FILE, or add needs = \"baseline != null\" to " \
    "the rule"

extern const derived_spec derived_computed, derived_critical_path_test, derived_changes,
    derived_slip;
