/* A draft policy for a table that no pack fits: a mapping of all its columns, and own_rules.h. */
#pragma once

#include "gate/sheet/workbook.h"

/* Adds the rest of a draft's [input], its columns and its rules. With `is_lenient`, a column of
 * figures with any other cell in it is text. Fails if no rule holds in the sheet. */
bool own_policy_add(buffer *out, const sheet *chosen, bool is_lenient, fault *error);
