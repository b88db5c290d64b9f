/* What is remembered of long areas. Workbooks sum or search one column in each of their rows, and
 * without this their cost would grow with the square of their length.
 *
 * A memo belongs to an area's top edge and covers some rows below it, so that a running sum such as
 * SUM($A$1:A9) carries on from the row before. */
#pragma once

#include "gate/formula/evaluation.h"

/* What SUM, COUNT, MAX and their kin need to know of some items. It starts zeroed. */
typedef struct {
    double sum, least, most;
    double numbers, filled; /* how many there are */
    operand error;          /* the first, or a blank */
} tally;

/* Adds an item as if it came `times` times. */
void tally_add(tally *total, operand item, double times);

/* Adds all the cells of one area, not those of the parts after it. */
void tally_add_area(evaluation *run, tally *total, area over);

/* The rows of an area, from its top, in which one value stands. */
typedef struct row_list {
    struct row_list *next, *last; /* only the first of a list knows its last */
    uint32_t row;
} row_list;

/* What is known of the first rows under one top edge. Each count of rows starts from that edge. */
typedef struct {
    uint32_t settled_rows, tallied_rows, indexed_rows, searches;
    const doubt *inherited_doubt; /* of any cell that has been tallied or indexed */
    tally total;
    hash_map rows_by_value; /* the index, from a value's key to a row_list */
    bool has_figures_as_text;
} area_memo;

/* The memo for an area's top edge, which is made at its first use. It is NULL if the area is too
 * short to need one, or if memory runs out. */
area_memo *area_memo_of(evaluation *run, area over);

/* Finds the rows of one column that equal `wanted`, in order. The list may go on below the area.
 *
 * Returns false if the caller must search by itself, since only a column that is searched often
 * gets an index. `reads_text` says that the text "5" equals the number 5, which the index does not
 * know, so then it also returns false for a number if the column has such text. */
bool area_find_rows(evaluation *run, operand column, operand wanted, bool reads_text,
                    const row_list **rows);
