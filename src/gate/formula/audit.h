/* The faults that can be seen in any workbook, without knowing what it is about. */
#pragma once

#include "base/error.h"
#include "gate/formula/grid.h"
#include "model/value.h"

/* Gives an object with a list for each kind of fault. An entry has the `sheet` and `ref` of its
 * cell and a `message`, and the offset `first_offset` plus that cell's index. The book has been
 * computed, `size` is its size in bytes, and the result lives in `pool`. */
bool audit_workbook(const grid *book, size_t size, size_t first_offset, arena *pool, value *result,
                    fault *error);
