/* Lines that are a percentage of others, such as overhead, profit and tax. A sheet seldom says what
 * the base is, so the sum that explains the amount best is taken for it. */
#pragma once

#include "base/decimal.h"
#include "formats/builder.h"
#include "gate/sheet/layout.h"

/* The sums that a markup could be a percentage of. Begin with markups_start(), and free `subtotals`
 * at the end. */
typedef struct {
    const table_layout *layout;
    size_t quantity, rate, unit, name; /* the rules of those fields */
    bool is_in_use;
    decimal all, plain; /* the lines so far: all of them, and those that are no markup */
    decimal section, section_plain; /* the same since the last heading or subtotal */
    decimal before_markups;         /* all the lines up to the last that is no markup */
    buffer subtotals;               /* of decimals */
} markup_bases;

void markups_start(markup_bases *bases, const table_layout *layout);

/* Adds a line to the sums, and gives it back. If it could be a markup, it gains the member
 * `markup`, with its `percent`, its `base`, and whether the cell `is_shown` as a percentage. */
value markups_take_line(markup_bases *bases, const sheet_row *row, value line, tree_builder *out);

/* Ends a section at its subtotal, or with NULL at any other row that ends one. */
void markups_end_section(markup_bases *bases, const value *subtotal);
