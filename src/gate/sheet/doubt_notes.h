/* Tells the user where a table was not read to the letter: headings that were taken by their words,
 * and the columns, rows and tables that look as if they mattered and were not read. */
#pragma once

#include "gate/sheet/roles.h"

/* Adds those notes to `result`. Returns false when memory runs out. */
bool notes_on_doubts(const table_layout *layout, const uint8_t *roles, arena *pool,
                     reading *result);
