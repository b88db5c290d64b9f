/* A cell's value as a message about a workbook shows it. */
#pragma once

#include "gate/formula/grid.h"

/* Adds `single`, which is or was the value of `at`: text in quotes, a date as "8 Mar 2027", and any
 * other number with separators. That keeps all 15 digits, since the last may be what differs. */
void cell_add_words(buffer *out, const grid *book, const grid_cell *at, operand single);
