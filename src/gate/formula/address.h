/* Addresses as a formula spells them: B2, $B$2:D9, B:D and 2:9. */
#pragma once

#include "gate/formula/grid.h"

/* A row or a column, from 0. A dollar sign fixes it when its formula is copied. */
typedef struct {
    uint32_t index;
    bool is_given, is_fixed;
} coordinate;

/* A cell or a range. In B:D the rows are not given, and in 2:9 the columns are not. */
typedef struct {
    coordinate rows[2], columns[2];
    bool has_two_ends;
} address;

/* How far a formula stands from the cell for which its text was written. */
typedef struct {
    int32_t rows, columns;
} shift;

/* Whether the byte may be part of a name, a function's or a sheet's. */
bool address_is_name_byte(char byte);

/* Takes an address from the front of `text`, unless that is only the start of a name. */
bool address_take(span *text, address *taken);

/* The rectangle that an address stands for after a shift, which wraps around the sheet's edges. */
area address_area(const address *written, shift by);

/* Adds the text of a formula with each of its addresses shifted. */
void address_add_shifted(buffer *out, span text, shift by);

/* How far the cell `to` is from the one for which the formula's text was written. All the cells of
 * an array share one text, with no shift. */
shift formula_shift_to(const grid *book, const formula *own, const grid_cell *to);

/* Adds the formula's text as it would be if it were copied to `to`. Two formulas are copies of each
 * other if they give the same text for one cell. */
void formula_add_copy(buffer *out, const grid *book, const formula *own, const grid_cell *to);

/* Adds the formula's text as its own cell shows it. */
static inline void formula_add_text(buffer *out, const grid *book, const formula *own)
{
    formula_add_copy(out, book, own, &book->cells[own->cell]);
}
