/* Computing the formulas of a workbook as Excel does, and holding each against its stored value.
 *
 * calculation.c chooses the order. evaluate.c computes one formula from the tree that syntax.c
 * makes, and reads cells through items.c. The functions are in the files named *_functions.c. */
#pragma once

#include "base/date.h"
#include "base/error.h"
#include "gate/formula/grid.h"

/* Settles every formula. One that cannot be computed gets a doubt, so this fails only when memory
 * runs out. `today` need not be valid, and `size` is the workbook's in bytes, from which the
 * allowance of steps follows. Results live in `pool`. */
bool calculation_run(grid *book, moment today, size_t size, arena *pool, fault *error);

/* Adds what a formula rests on, as in "the function WEBSERVICE, which vetbox does not compute". */
void doubt_add_words(buffer *out, const doubt *cause);
