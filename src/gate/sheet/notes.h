/* Tells the user what of a sheet is not in the document: rows, columns and other sheets. */
#pragma once

#include "gate/sheet/roles.h"

/* Adds those notes to `result`. Returns false when memory runs out. */
bool notes_on_table(const table_layout *layout, const table_roles *roles, arena *pool,
                    reading *result);
