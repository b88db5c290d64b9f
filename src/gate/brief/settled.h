/* The parts of an expression that are settled before any document is written: those that read only
 * `vars`, constants, `format` and `family`. The document is taken to be JSON. */
#pragma once

#include "gate/brief/outline.h"

typedef enum { SETTLED_NOT, SETTLED_FALSE, SETTLED_TRUE } settlement;

void settling_start(outliner *self);

/* NULL if the expression is not settled, or cannot be evaluated. */
const value *settled_value(outliner *self, const expr *compiled);

/* A condition is settled by one side too, as `false && self.x` is. No condition at all is true. */
settlement settled_truth(outliner *self, const expr *condition);
