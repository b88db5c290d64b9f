/* What other sheets of a workbook say of a table of costs: the sum of each section, and the total.
 */
#pragma once

#include "formats/builder.h"
#include "gate/sheet/row_signs.h"

/* Makes a list with an entry for each row of a summary that names a section or the total. An entry
 * has its `description`, its `amount`, and the `sum_of_lines` that it stands for. Gives null if
 * there is none. Running out of memory makes `out` fail. */
value summary_read(const table_layout *layout, const table_roles *roles, tree_builder *out);
