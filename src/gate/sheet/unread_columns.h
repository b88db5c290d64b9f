/* The columns of a table that its mapping does not read. */
#pragma once

#include "gate/sheet/roles.h"

/* Sets the result's `unread_columns`, from left to right. One that holds only blanks, placeholders
 * and zeros is left out. Returns false when memory runs out. */
bool unread_columns_list(const table_layout *layout, const uint8_t *roles, arena *pool,
                         reading *result);
