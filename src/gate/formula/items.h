/* Reading the items of an area or a matrix. A single value counts as a matrix of one. */
#pragma once

#include "gate/formula/evaluation.h"

/* The value of a cell, which may be NULL. The attempt halts if it has none yet, or none at all. */
operand item_of_cell(evaluation *run, const grid_cell *in);

/* The size of an operand. Of a union, this and item_at() see only the first part. */
extent items_extent(const evaluation *run, operand any);

/* The item in this row and column, from 0. Call items_settle() before reading many cells so. */
operand item_at(evaluation *run, operand any, uint32_t row, uint32_t column);

/* The same for `any` spread over a larger array. A single row or column repeats, and any other
 * place beyond its edge is #N/A. */
operand item_spread(evaluation *run, operand any, uint32_t row, uint32_t column);

/* The one value that `any` stands for outside an array formula: of an area, the cell in the
 * formula's own row or column. */
operand item_single(evaluation *run, operand any);

/* Queues every unsettled formula in `any` at once, so that the attempt need not halt for each in
 * turn. Returns whether the attempt goes on. */
bool items_settle(evaluation *run, operand any);

/* The value of one cell, or a matrix with those of many. Anything but an area stays as it is. */
operand items_as_values(evaluation *run, operand any);

/* The rectangle of `size` whose first item is at this row and column of `any`. */
operand items_part(evaluation *run, operand any, uint32_t row, uint32_t column, extent size);

/* A walk through the items that are not blank, row by row. */
typedef struct {
    evaluation *run;
    operand over;
    grid_walk cells;
    uint64_t next;
    const grid_cell *cell; /* of the last item, or NULL */
    uint32_t times;        /* for how many equal items the last one stands */
} item_walk;

item_walk items_walk(evaluation *run, operand any);
/* Gives the walk's next item. Returns false at the end, and after a halt. */
bool items_next(item_walk *walk, operand *item);

static inline bool items_are_union(operand any)
{
    return any.kind == OPERAND_AREA && any.area->next;
}

/* Whether `any` is one rectangle of this size, and its formulas are settled. It raises the kept
 * rows of `size` to cover those of `any`. */
bool items_fit_extent(evaluation *run, operand any, extent *size);

/* For how many rows a kept row stands. That is 1 for all but the last, which stands for the rest
 * too. */
static inline uint32_t extent_times(extent size, uint32_t row)
{
    return row + 1 == size.kept_rows ? size.rows - row : 1;
}

static inline bool extent_is_single(extent size)
{
    return size.rows == 1 && size.columns == 1;
}
