/* The first half of fitting a header: which fields could be read from which columns, and how well
 * each heading and the cells under it speak for that. header_fit.c then decides among the claims.
 */
#pragma once

#include "gate/sheet/header_fit.h"

/* One field's claim to one column. */
typedef struct {
    size_t rule, column;
    size_t name;  /* which of the rule's names fits, by its place in the order of preference */
    size_t words; /* how many words that name has */
    claim_strength strength;
    bool is_optional;
} claim;

/* Fills the fitter's `claims` with every claim to a column of the row, or the two rows, of `fit`.
 */
void claims_gather(header_fitter *fitter, const header_fit *fit);

/* Whether the first claim's name has all the words of the second's and more, as "Total cost" has
 * those of "Cost". */
bool claim_says_more(header_fitter *fitter, const claim *a, const claim *b);
