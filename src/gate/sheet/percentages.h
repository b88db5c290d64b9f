/* Finds percentages among amounts. 50% is read as 50, so in a column of money it would be summed
 * as 50. */
#pragma once

#include "gate/sheet/used_cells.h"

/* Adds those that it finds, beside labels and in columns, to the table's unreadable cells. Call it
 * after used_cells_survey(), which settles how numbers are read. */
void percentages_check(used_cells *table);
