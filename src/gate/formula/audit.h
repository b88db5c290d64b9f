/* Finds the faults that can be seen in any workbook, without knowing what it is about: error
 * values, formulas that cannot be checked, slips in sums, and breaks in a run of like formulas. */
#pragma once

#include "base/error.h"
#include "gate/formula/grid.h"
#include "model/value.h"

/* Audits a grid that has been computed, and gives an object in `pool` with a list for each kind of
 * fault. `size` is the workbook's size in bytes, from which the allowance of steps follows.
 *
 * An entry has the `sheet` and `ref` of its cell and a `message`. Its offset, by which a finding
 * gets a place, is `first_offset` plus the index of that cell. */
bool audit_workbook(const grid *book, size_t size, size_t first_offset, arena *pool, value *result,
                    fault *error);
