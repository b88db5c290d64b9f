/* The signs by which a row of a table of some kind shows what it is, whatever the policy's own
 * conditions say: a spare row, a heading, a sum, or the start of another table. */
#pragma once

#include "gate/sheet/roles.h"

/* What is needed to read the signs. Begin with row_signs_start(), and end with row_signs_finish().
 * Each rule here may be NO_COLUMN. */
typedef struct {
    const table_layout *layout;
    header_fitter fitter;
    size_t id, name, amount, quantity, rate; /* the rules of those fields */
    size_t last_column;                      /* the last that is read */
    bool has_figures;                        /* some column of numbers or dates must be there */
} row_signs;

bool row_signs_start(row_signs *signs, const table_layout *layout, arena *pool);

/* Frees the signs, and returns false if memory ran out. */
bool row_signs_finish(row_signs *signs);

/* The cell that calls the row a total, or NULL. It may stand in any column of the table. */
const cell *row_sum_label(row_signs *signs, const sheet_row *row);

/* The number that the row has in one rule's column, and in that of the amounts. Either may be 0
 * because the cell is blank or is no number. */
double row_figure_under(row_signs *signs, const sheet_row *row, size_t rule);
double row_amount(row_signs *signs, const sheet_row *row);

/* Whether both of those cells are filled in, with anything. */
bool row_has_quantity_and_rate(const row_signs *signs, const sheet_row *row);

/* Whether it has a quantity and a rate, or an id beside its name, as no total has. */
bool row_is_surely_line(row_signs *signs, const sheet_row *row);

/* Whether a row with no description is as full as the one above, and shares a word with one nearby.
 * It is then a line, and no sum without a label. */
bool row_only_lacks_name(row_signs *signs, const sheet_row *row);

/* Whether any column that must be there has a figure in this row, or in a register anything. */
bool row_has_essentials(row_signs *signs, const sheet_row *row);

/* What the row is before the policy's conditions are asked: ROW_LINE if there is no sign. */
row_role row_role_by_signs(row_signs *signs, const sheet_row *row);

/* The role of a row that met none of the policy's conditions. It may yet be a heading or a
 * subtotal. */
row_role row_role_of_line(row_signs *signs, const sheet_row *row);

/* Whether a repeated header has other headings over the columns that are not read. */
bool row_changes_headings(const table_layout *layout, const sheet_row *row);

/* The number of the row in an outline, such as 1.2, which may start its name. It may be empty. */
span row_outline(const row_signs *signs, const sheet_row *row);
/* Whether one number of an outline lies within another, as 1.2.3 does within 1.2. */
bool outline_is_within(span inner, span outer);
