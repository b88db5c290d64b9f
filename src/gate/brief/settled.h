/* The parts of an expression that are settled before any document is written: those that read only
 * `vars`, constants, `format` and `family`. The document is taken to be JSON. */
#pragma once

#include "gate/brief/outline.h"

typedef enum { SETTLED_NOT, SETTLED_FALSE, SETTLED_TRUE } settlement;

/* Prepares the outliner for the two functions below. */
void settling_start(outliner *self);

/* The value of a settled expression. NULL if it is not settled, or cannot be evaluated. */
const value *settled_value(outliner *self, const expr *compiled);

/* The truth of a condition. One side can settle it, as in `false && self.x`. NULL is true. */
settlement settled_truth(outliner *self, const expr *condition);
