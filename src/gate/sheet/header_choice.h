/* Which row of which sheet is the header, when headings are read by their words. */
#pragma once

#include "gate/sheet/header_fit.h"

/* Which sheets may hold the table: those that are in sight and have the name, if one is wanted. A
 * hidden sheet is among them only if it is named, and no sheet in sight has that name. */
typedef struct {
    span wanted;
    bool takes_hidden;
} sheet_choice;

sheet_choice sheet_choice_of(const workbook *book, span wanted);
bool sheet_may_be_used(sheet_choice choice, const sheet *in);

/* Whether a sheet would do, but for being hidden. */
bool sheet_is_passed_over(sheet_choice choice, const sheet *in);

/* The outcome of the search for a header. */
typedef struct {
    header_fit best;        /* its `row` is NULL if no sheet may be used */
    const sheet *rival;     /* another sheet that fits as well */
    const sheet_row *other; /* the header of another table that fits less well */
} header_choice;

/* These find the header, or else the row that comes closest, on one sheet and on all that may be
 * used. They return false when memory runs out. */
bool header_choose_in_sheet(header_fitter *fitter, const sheet *in, header_choice *chosen);
bool header_choose(header_fitter *fitter, const workbook *book, sheet_choice sheets,
                   header_choice *chosen);
