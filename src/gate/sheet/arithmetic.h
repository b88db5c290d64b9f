/* The plainest formulas, worked out from the stored values of the cells that they name: numbers,
 * cells, the four operations, brackets, SUM and ROUND. It serves to tell a true zero from a
 * placeholder, and its results never reach a document. */
#pragma once

#include "base/decimal.h"
#include "gate/sheet/workbook.h"

/* Returns false for any other formula, for one that rests on a cell with no sure number, and once
 * `steps_left` is spent. The formula starts with its equals sign, and stands on the sheet `home`.
 */
bool arithmetic_work_out(span formula, const workbook *book, const sheet *home,
                         uint64_t *steps_left, decimal *result);
