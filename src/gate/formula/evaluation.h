/* The state in which one formula is computed.
 *
 * Nothing recurses from one cell into another, since a chain may be a million cells long. A formula
 * that meets an unsettled cell puts that in the queue and halts, and is started again later. After
 * a halt the functions go on with whatever values they have, and their result is dropped. */
#pragma once

#include "gate/formula/trees.h"

/* A name that LET has given to a value. */
typedef struct binding {
    const struct binding *outer;
    span name;
    operand value;
} binding;

/* What is known of the formula in hand. It starts zeroed for each attempt. */
typedef struct {
    bool is_halted;
    bool is_waiting;    /* it halted for cells that are now in the queue */
    doubt stop;         /* or else for this */
    const doubt *taint; /* of a cell that it read, whose stored value could not be checked */

    /* It met a case in which regions or programs differ, so another stored value may be right. */
    bool is_loose;

    bool takes_arrays; /* an area where one value is wanted stands for all its cells */
    size_t depth, scratch_bytes;
    const binding *bindings;
} attempt;

typedef struct {
    grid *book;
    formula *own;
    attempt now;
    formula_trees trees;
    formula_parser parser; /* for what is in no cell: a defined name, or the text of INDIRECT */
    double today;          /* as a serial number, or negative if there is none */
    uint64_t steps, allowance;
    uint32_t queue_top; /* a formula's index plus one */
    uint32_t near;      /* the cell that was last looked for */
    arena scratch;      /* it is emptied after each attempt */
    arena lasting;      /* it is freed at the end of the calculation */
    hash_map memos;     /* what is known of long areas, for area_memos.c */
    hash_map functions;
    buffer text, key;
    bool lacks_memory;
} evaluation;

/* Halts the attempt, unless it has halted already. It returns an error, for the caller to pass on.
 */
operand evaluation_halt(evaluation *run, doubt_kind kind, span detail);

/* Counts steps. Returns whether the attempt goes on. */
bool evaluation_spend(evaluation *run, uint64_t steps);

/* The same for scratch space, of which one attempt may take only so much. */
bool evaluation_count_bytes(evaluation *run, uint64_t bytes);

/* Room that lasts for this attempt. Each gives NULL, or an error, only after a halt. */
void *evaluation_allocate(evaluation *run, uint64_t bytes);
matrix *evaluation_new_matrix(evaluation *run, extent size);

/* Makes a value of what was added to `text`, and clears that. */
operand evaluation_take_text(evaluation *run);
operand evaluation_new_area(evaluation *run, area rectangle);

/* Parses text for the cell in hand. NULL if it is no formula, and after a halt. */
const formula_node *evaluation_parse(evaluation *run, span text, shift by);

/* Puts a formula on top of the queue, from wherever it is. */
void evaluation_enqueue(evaluation *run, formula *wanted);
void evaluation_dequeue(evaluation *run, formula *done);

/* Halts the attempt until this unsettled formula has been computed, or for good if that is waiting
 * for the one in hand. */
void evaluation_wait_for(evaluation *run, formula *needed);

static inline operand operand_of_matrix(const matrix *made)
{
    return made ? (operand){.matrix = made, .kind = OPERAND_MATRIX} : ERROR_VALUE;
}
