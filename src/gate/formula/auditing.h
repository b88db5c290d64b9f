/* What the parts of a workbook's audit share. */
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

typedef struct {
    const grid *book;
    formula_trees trees;
    arena lasting;
    buffer found[WORKBOOK_FAULT_COUNT]; /* of audit_entries */
    buffer text;
    uint64_t steps, allowance;
    bool lacks_memory;
} workbook_audit;

/* Reports a fault at a cell. The message is what was added to `text`, which this clears. */
void audit_add(workbook_audit *job, workbook_fault kind, const grid_cell *at);

/* Counts steps, and returns whether the audit goes on. */
bool audit_spend(workbook_audit *job, uint64_t steps);

/* The tree of a formula as if it stood in the cell `at`. NULL if it cannot be read. */
const formula_node *audit_parse(workbook_audit *job, const formula *own, const grid_cell *at);

/* Add to `text` what messages show: "=B2*C2" as it would stand in `at`, and a value. */
void audit_add_formula(workbook_audit *job, const formula *own, const grid_cell *at);
void audit_add_value(workbook_audit *job, const grid_cell *at);

void audit_sums(workbook_audit *job);
void audit_runs(workbook_audit *job);
