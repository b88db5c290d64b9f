/* Where a table of some kind ends, and which of its sums is the total. Sheets go on under their
 * tables with legends, notes and workings, and those are no lines. */
#pragma once

#include "gate/sheet/row_signs.h"

/* Corrects the roles of rows that have each been judged alone, by looking at the whole table.
 * Several rows may come in as ROW_TOTAL, and this chooses among them. `is_claimed` says for each
 * row whether it meets the policy's total_row. */
void table_end_settle(row_signs *signs, const bool *is_claimed, table_roles *result);
