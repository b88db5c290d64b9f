/* A first policy for a table that none fits yet: a mapping, and the rules that the sheet suggests.
 * It is a guess, for the user to correct. */
#pragma once

#include "gate/sheet/workbook.h"
#include "model/input.h"

/* Adds TOML to `out`. `book` has the cells of `source`. `sheet_name` may be NULL, for the sheet
 * with the most rows. */
bool starter_policy_write(const input *source, const workbook *book, const char *sheet_name,
                          buffer *out, fault *error);
