/* Rules for a table that no pack fits, drafted from what holds in it. */
#pragma once

#include "gate/starter/survey.h"

/* Adds the rules as TOML, and returns how many of them can fail. `fields` has the name of each
 * column, or NULL for one that is left out. `summed` is the column that has a total, or
 * NO_COLUMN. */
size_t own_rules_add(buffer *out, const sheet_survey *seen, const char *const *fields,
                     size_t summed);
