/* Holding one value that is no list or object against its field. */
#pragma once

#include "gate/shape/shape.h"

/* Returns SHAPE_FITS, or the sort of misfit that `found` is. */
shape_finding plain_judge(const shape_field *field, const value *found);

/* Sets `meant` to the value that `found` is a slip for, as 12 for "12" and "high" for "High".
 * Returns false if there is no such value. */
bool plain_find_meant(const shape_field *field, const value *found, value *meant);

/* Adds what one value of the field must be, as in "a whole number from 0 to 10". */
void plain_add_expected(buffer *out, const shape_field *field);
