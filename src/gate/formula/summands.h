/* Finds the cells that a formula adds up. The audit of sums needs them, and so does the reader of a
 * table, to tell a total from a line. */
#pragma once

#include "gate/formula/syntax.h"

enum { MOST_SUMMANDS = 64 };

/* The ranges that one formula adds up. */
typedef struct {
    area each[MOST_SUMMANDS]; /* any after these are not kept */
    size_t count;
    bool is_pure; /* the formula does nothing but add them, and perhaps round the sum */
    bool passes_over_subtotals, passes_over_hidden; /* as SUBTOTAL does */
} summands;

/* Finds the ranges of each SUM and SUBTOTAL in a formula, or the cells of one such as =A1+A2+A3.
 * `root` may be NULL. */
void summands_find(const formula_node *root, summands *found);

bool summands_hold(const summands *terms, uint32_t sheet, uint32_t row, uint32_t column);

/* Whether a formula's text could have summands. This is much cheaper than parsing it. */
bool summands_may_be_in(span text);
