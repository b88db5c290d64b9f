/* Where a table of some kind ends, and which of its sums is the total. Sheets go on under their
 * tables with legends, notes and workings, and those are no lines. */
#pragma once

#include "gate/sheet/row_signs.h"

/* Settles the roles of a table whose rows have each been judged alone. ROW_TOTAL comes in on every
 * row that only the policy's total_row describes, and leaves on one at most. `is_claimed` says for
 * each row whether total_row describes it at all. */
void table_end_settle(row_signs *signs, const bool *is_claimed, table_roles *result);
