/* Decides whether errata explain how an older trace differs from its recomputation.
 *
 * Once the two differ, their records no longer pair up, and an erratum may be heard of only after
 * the findings that it changed. So from the first difference on, the ledger keeps a digest of each
 * record of either side. At the end it sets aside those that an erratum reaches, and demands that
 * the rest are the same, in the same order. */
#pragma once

#include "base/hash_map.h"
#include "model/finding.h"

/* Set `revision` to the trace's, and zero the rest. */
typedef struct {
    size_t revision;
    errata_set met; /* only those that are later than the trace */

    bool reaches_all;
    hash_map reached_rules;
    buffer reached_auditors; /* of span */

    buffer recorded, recomputed; /* of ledger.c's entries */
    buffer spelling;
    arena pool;
    bool has_failed; /* memory ran out */
} ledger;

/* Notes errata that the recomputation has met, and which findings they may have changed. */
void ledger_add_errata(ledger *book, errata_set met, errata_reach reach);

/* Each takes the record of a finding or an error. `line` is where the trace stands. */
void ledger_add_recorded(ledger *book, const value *record, size_t line);
void ledger_add_recomputed(ledger *book, const value *record, size_t line);

/* Returns the line of the first difference that no erratum covers, or 0 if there is none. */
size_t ledger_find_uncovered(const ledger *book);

void ledger_free(ledger *book);
