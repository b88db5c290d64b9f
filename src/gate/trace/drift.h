/* The differences between an older trace and its recomputation, held back until it is known
 * whether errata explain them.
 *
 * Errata excuse findings, and nothing else. The recorded findings must still be well formed, and
 * the recorded verdict and counts must follow from them. */
#pragma once

#include "gate/trace/divergence.h"
#include "gate/trace/ledger.h"

typedef struct {
    ledger book;
    divergences held;        /* what is reported if no erratum is met */
    bool has_begun;          /* a record has differed, and every later one goes into the ledger */
    finding_counts recorded; /* of the trace's own findings so far */
    size_t malformed_line;   /* the first, or 0 */
} drift;

/* Starts the differences of a trace of this revision. Returns NULL when memory runs out. */
drift *drift_new(size_t revision);

/* Adds a record that stands among the trace's findings. `record` is NULL if the line is no JSON
 * object. */
void drift_add_recorded(drift *self, const value *record, size_t line);

/* Returns the errata that explain every difference. If there is a difference and they do not, it
 * returns none and says why in `found`. `contradicting_line` is that of a closing record which does
 * not follow from the recorded findings, or 0. */
errata_set drift_settle(const drift *self, size_t contradicting_line, divergences *found);

void drift_free(drift *self);
