/* Looking ahead puts a second thread to work on one large document.
 *
 * The caller takes the policy's steps from the first, as it would alone. The second thread takes
 * them from the last, and reports nothing: it only remembers which steps found no fault, and how
 * many checks each counted. Where the two threads meet, the caller skips those steps and takes
 * the others itself. Every finding thus comes from the caller, in the usual order, and the result
 * cannot depend on which thread was quicker. */
#pragma once

#include "base/system/errand.h"
#include "gate/policy/rule_runner.h"

#include <stdatomic.h>

typedef struct {
    errand thread;
    atomic_ptrdiff_t unclaimed; /* how many steps neither thread has begun */
    struct step_trial *trials;  /* one for each step, or NULL if there is no second thread */

    /* What the second thread judges. Derived values are computed on first use, so it has its own.
     */
    const policy *rules;
    expr_inputs inputs;
    bool is_misshapen;
    reading document;
    derivation derived;
    arena pool;
} lookahead;

/* Starts the second thread on the work of `run`, if that is safe and worth while. In any case the
 * caller goes on with the two functions below, and `self` must stay where it is until the last. */
void lookahead_start(lookahead *self, const rule_runner *run, size_t threads);

/* Call this for each step in order. If the step is known to find no fault, this adds its checks to
 * `counts` and returns true. Otherwise the caller must take the step. */
bool lookahead_has_passed(lookahead *self, size_t step, finding_counts *counts);

void lookahead_finish(lookahead *self);
