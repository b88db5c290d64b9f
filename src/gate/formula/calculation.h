/* Computes the formulas of a workbook as Excel does, and holds each against its stored value. The
 * folder also audits formulas for common slips. It knows nothing of files or of a policy's tables.
 *
 * Start with grid.h, which is the workbook as formulas see it, and then read calculation.c.
 *
 *   values     operand.h; conversion.h between kinds, digits.h for numbers, serial.h for dates
 *   parsing    syntax.h, with address.h for B2:D9 and trees.h to reuse a parsed formula
 *   computing  calculation.c chooses the order, evaluate.c computes one formula in the state of
 *              evaluation.h, and items.h reads the cells that it refers to
 *   functions  functions.h says what one is, and each *_functions.c has a table of them
 *   auditing   audit.h, whose parts are audit_sums.c and audit_runs.c */
#pragma once

#include "base/date.h"
#include "base/error.h"
#include "gate/formula/grid.h"

/* Computes every formula, and leaves the results in the grid and in `pool`. One that cannot be
 * computed gets a doubt, so this fails only when memory runs out.
 *
 * `today` is what TODAY gives, and may be invalid if no date is known. `size` is the workbook's
 * size in bytes, from which the allowance of steps follows. */
bool calculation_run(grid *book, moment today, size_t size, arena *pool, fault *error);

/* Adds what a formula rests on, as in "the function WEBSERVICE, which vetbox does not compute". */
void doubt_add_words(buffer *out, const doubt *cause);
