/* What to tell the user when no header can be settled: what was found, and the flags that would
 * read the sheet. Each function returns false. */
#pragma once

#include "gate/sheet/header_choice.h"

/* Refuses a fit that is not complete, or is in doubt. It changes the fit, by guessing columns for
 * the flags that it offers. */
bool header_refuse(header_fitter *fitter, const workbook *book, header_fit *fit, fault *error);

bool header_refuse_two_sheets(const sheet *first, const sheet *second, fault *error);

/* Says that `book` has no such sheet to read. */
bool header_refuse_sheet(const workbook *book, span wanted, fault *error);

/* Adds to the error that a hidden sheet was passed over, unless `hidden` is NULL. */
bool header_tell_of_hidden(const sheet *hidden, fault *error);
