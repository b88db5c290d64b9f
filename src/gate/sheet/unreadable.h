/* The cells of a table that cannot be read. They are gathered so that one error names them all. */
#pragma once

#include "gate/sheet/workbook.h"

/* Why a cell cannot be read. */
typedef enum {
    FLAW_ERROR_VALUE,
    FLAW_NO_VALUE,
    FLAW_CONCEALED,
    FLAW_NOT_NUMBER,
    FLAW_NOT_DATE,
    FLAW_NOT_FLAG,
    FLAW_LAG,
    FLAW_CURRENCY,
    FLAW_PERCENTAGE,
    FLAW_COUNT,
} cell_flaw;

enum { MOST_NAMED_CELLS = 40 };

/* The cells that have been found so far. It starts zeroed. */
typedef struct {
    fault first; /* what is wrong with the first cell, in full */
    size_t count;
    struct flawed_cell {
        cell_place place;
        cell_flaw flaw;
    } named[MOST_NAMED_CELLS];
} unreadable_cells;

/* Adds a cell. The message is used only if it is the first, and the others are listed by their
 * flaws. */
void unreadable_add(unreadable_cells *list, cell_place place, cell_flaw flaw, const char *format,
                    ...) PRINTF_LIKE(4);

/* Returns true if the list is empty, and otherwise sets an error that names its cells. */
bool unreadable_check(const unreadable_cells *list, errata_set *met, fault *error);
