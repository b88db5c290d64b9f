/* The running sums of a table's number columns, by which a total gives itself away. */
#pragma once

#include "base/decimal.h"
#include "formats/builder.h"
#include "gate/sheet/mapping.h"

/* The lines that a total may cover. */
typedef enum { SINCE_HEADING, SINCE_SUBTOTAL, SINCE_HEADER, STRETCH_COUNT } stretch;

/* The sums of the lines so far. `key` is scratch space, which fails when memory runs out, and which
 * the caller frees. */
typedef struct {
    column_rules rules;
    struct column_sums *columns;
    buffer key;
} running_sums;

/* Starts the sums at zero. Returns false when memory runs out. */
bool sums_start(running_sums *sums, column_rules rules, arena *pool);

/* Adds a line, which is an object with the rules' fields. If most of its numbers are the sum of
 * lines above it, this returns the first such number, and otherwise NULL. */
const value *sums_take_line(running_sums *sums, const value *line);

/* Sets the sums of this stretch, and of the shorter ones, back to zero. */
void sums_restart(running_sums *sums, stretch longest);

/* Makes an object that has, for each number of a subtotal, the sum of the lines that it covers.
 * Sections nest, so those may start at the header or after any heading or subtotal, and the sum
 * that comes closest counts. */
value sums_above(running_sums *sums, const value *subtotal, tree_builder *out);
