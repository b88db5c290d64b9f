/* What each row under the header is: a line, a total, or something to leave out. */
#pragma once

#include "gate/sheet/layout.h"

typedef enum {
    ROW_LINE,
    ROW_TOTAL,
    ROW_SUBTOTAL,
    ROW_SKIPPED,
    ROW_REPEATED_HEADER,
    ROW_BESIDE, /* it has nothing in the mapped columns */
} row_role;

static inline bool role_is_read(row_role role)
{
    return role == ROW_LINE || role == ROW_TOTAL || role == ROW_SUBTOTAL;
}

/* Gives a role for each row of the body, in `pool`. Refuses rows that do not fit the header. */
const uint8_t *roles_assign(const table_layout *layout, const table_mapping *mapping, arena *pool,
                            fault *error);
