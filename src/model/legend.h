/* Where the fields of a document stand in the sheet that it was read from.
 *
 * A blank cell leaves no value in the tree, and a field's key is not its column's heading. A
 * finding needs both the cell and the heading, so the reader of a table leaves a legend. */
#pragma once

#include "base/position.h"
#include "base/text.h"
#include "model/value.h"

/* Where a sheet has a field. */
typedef enum {
    FIELD_UNMAPPED, /* the policy reads no such field from a sheet */
    FIELD_IN_COLUMN,
    FIELD_IN_TOTAL, /* in the total's row, under `heading` */
    FIELD_BY_LABEL, /* outside the table, beside the label `heading` */
} field_home;

/* The place of one field of one row. */
typedef struct sheet_field {
    field_home home;
    span heading;  /* as the sheet has it; otherwise the first that the policy would take */
    uint32_t row;  /* the number of the holder's row, or 0 if it is no row of the table */
    bool has_cell; /* false if the sheet lacks the column or the label; it may be blank */
    position at;
    shown cell; /* "C12", or "Forecast!C12" */
} sheet_field;

/* The legend. It is the first member of the reader's own struct. */
typedef struct sheet_legend {
    /* Finds a field of `holder`, which is a row of the table or the root. For NULL it gives a
     * heading, but no cell. */
    sheet_field (*find)(const struct sheet_legend *self, const value *holder, span field);

    /* For a report that shows a column which the policy does not read: the column with one of these
     * headings, and a row's text in it. `headings` have spaces between them, are spelt as
     * text_add_folded() leaves them, and the first has the best claim. A column counts from 1, and
     * is 0 if no visible one has such a heading. */
    uint32_t (*column_headed)(const struct sheet_legend *self, const char *headings, buffer *work);
    span (*text_in)(const struct sheet_legend *self, const value *row, uint32_t column);

    bool holds_costs, has_decimal_comma;
} sheet_legend;
