/* What each row under the header is: a line, a total, or something to leave out. */
#pragma once

#include "gate/sheet/layout.h"

/* What a row of the body is. */
typedef enum {
    ROW_LINE,
    ROW_TOTAL,
    ROW_SUBTOTAL,
    ROW_SKIPPED, /* it meets skip_rows */
    ROW_REPEATED_HEADER,
    ROW_BESIDE, /* it has nothing in the mapped columns */

    /* Only a table of some kind has these. */
    ROW_SPARE,    /* it has nothing but zeros, and perhaps its number */
    ROW_HEADING,  /* of a section, perhaps with the sum of the lines under it */
    ROW_APART,    /* it stands after the end of the table */
    ROW_LABELLED, /* it does too, and its figures are the values of labels */
} row_role;

/* Whether a row with this role reaches the document. */
static inline bool role_is_read(row_role role)
{
    return role == ROW_LINE || role == ROW_TOTAL || role == ROW_SUBTOTAL;
}

/* The roles of a table's rows. */
typedef struct {
    uint8_t *each;          /* for each row of the body */
    cell_place total_aside; /* the total of the amounts, if it is not under them; may be blank */
} table_roles;

/* Gives each row its role, in `pool`. Refuses a row that does not fit the header, and a total that
 * is missing or stands twice. */
bool roles_assign(const table_layout *layout, arena *pool, table_roles *result, fault *error);
