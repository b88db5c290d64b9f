/* What the parts of a workbook's audit share. audit.c looks at each cell by itself and builds the
 * result, audit_sums.c looks at sums, and audit_runs.c at neighbouring formulas. */
#pragma once

#include "gate/formula/trees.h"

typedef enum {
    FAULT_ERROR_VALUE,
    FAULT_CIRCULAR,
    FAULT_NOT_COMPUTED,
    FAULT_NOT_CHECKED,
    FAULT_OTHER_BOOK,
    FAULT_SHORT_SUM,
    FAULT_COUNTED_TWICE,
    FAULT_TEXT_IN_SUM,
    FAULT_HIDDEN_IN_SUM,
    FAULT_TYPED_IN_RUN,
    FAULT_ODD_IN_RUN,
    WORKBOOK_FAULT_COUNT
} workbook_fault;

/* The state of one audit. */
typedef struct {
    const grid *book;
    formula_trees trees;
    arena lasting;                      /* it is freed at the end of the audit */
    buffer found[WORKBOOK_FAULT_COUNT]; /* of audit_entries */
    buffer text;                        /* the message that is being written */
    uint64_t steps, allowance;
    bool lacks_memory;
} workbook_audit;

/* Reports a fault at a cell. The message is what was added to `text`, which this clears. */
void audit_add(workbook_audit *job, workbook_fault kind, const grid_cell *at);

/* Counts steps, and returns whether the audit goes on. */
bool audit_spend(workbook_audit *job, uint64_t steps);

/* The tree of a formula as if it stood in the cell `at`. NULL if it cannot be read. */
const formula_node *audit_parse(workbook_audit *job, const formula *own, const grid_cell *at);

/* These add to the message a formula as it would stand in the cell `at`, as in "=B2*C2", and the
 * value of that cell. */
void audit_add_formula(workbook_audit *job, const formula *own, const grid_cell *at);
void audit_add_value(workbook_audit *job, const grid_cell *at);

void audit_sums(workbook_audit *job);
void audit_runs(workbook_audit *job);
