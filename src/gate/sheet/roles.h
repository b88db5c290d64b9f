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

    /* Only a table of some kind has these. */
    ROW_SPARE,    /* it has nothing but zeros, and perhaps its number */
    ROW_HEADING,  /* of a section, perhaps with the sum of the lines under it */
    ROW_APART,    /* it stands after the end of the table */
    ROW_LABELLED, /* it does too, and its figures are the values of labels */
} row_role;

static inline bool role_is_read(row_role role)
{
    return role == ROW_LINE || role == ROW_TOTAL || role == ROW_SUBTOTAL;
}

typedef struct {
    uint8_t *each;          /* for each row of the body */
    cell_place total_aside; /* the total of the amounts, if it is not under them; may be blank */
} table_roles;

/* The result lives in `pool`. Refuses rows that do not fit the header. */
bool roles_assign(const table_layout *layout, arena *pool, table_roles *result, fault *error);
