/* Guessing the columns that headings leave open, from what their cells hold. A guess is never read
 * without the user's word: it goes into the flags that an error offers, and into a draft policy. */
#pragma once

#include "gate/sheet/header_fit.h"

/* Gives a column to each field of `fit` that lacks one or is in doubt, as far as it can. Those get
 * the strength CLAIM_DOUBTFUL, and keep any `rival`. Returns whether words or arithmetic speak for
 * every one of them, and not just the type of their cells. */
bool columns_guess(header_fitter *fitter, header_fit *fit);

/* Moves the amount to the column that the sheet adds up, unless its own is added up too. Returns
 * true if the amount has become the sum of two columns that each fitted. */
bool columns_prefer_summed(header_fitter *fitter, header_fit *fit);

/* The heading by which `--column` or a policy can name this column. It is NULL if only the column's
 * letter will do, as when the heading stands twice. */
const cell *column_own_heading(const header_fit *fit, size_t column);
