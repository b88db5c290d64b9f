/* A program that cannot compute formulas stores a zero for each, unless it is given their values.
 * This tells such placeholders from results that are truly zero. */
#pragma once

#include "gate/sheet/workbook.h"

typedef struct {
    size_t row; /* among those of all sheets */
    size_t column;
    span formula; /* with its equals sign, and in the workbook's pool */
    cell stored;  /* room to keep the zero while its cell is marked */
} stored_zero;

typedef struct {
    buffer zeros;                /* of stored_zeros */
    bool has_other_result;       /* some formula has a value that is not zero */
    bool is_computed_on_opening; /* the workbook asks for that */
    bool is_never_computed;      /* calculation is manual, even on saving */
} formula_results;

/* Gives each placeholder its kind. Returns whether there was any. */
bool placeholders_mark(formula_results *results, const workbook *book);
