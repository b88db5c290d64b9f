/* Values that stand outside the table beside a label, as on a cover sheet. */
#pragma once

#include "gate/sheet/layout.h"

/* One for each rule, in `pool`: the cell after the label, or what follows the colon in a cell such
 * as "Project: Mill Lane". The rows above the header are searched first, then the other sheets.
 * What is out of sight is passed over, with a note in `result`. Returns NULL with the error set. */
const cell_place *labels_find(const table_layout *layout, column_rules rules, arena *pool,
                              reading *result, fault *error);
