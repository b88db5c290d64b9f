/* The state in which formulas are computed, one at a time.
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

/* One try at computing the formula in hand. It starts zeroed. */
typedef struct {
    bool is_halted;
    bool is_waiting;              /* it halted for cells that it has put in the queue */
    doubt stop;                   /* why it halted, if it cannot be computed at all */
    const doubt *inherited_doubt; /* of a cell that it read */

    /* It met a case in which regions or programs differ. A stored value that is not the computed
     * one then gives a doubt, and is not called wrong. */
    bool may_differ;

    bool takes_arrays; /* an area where one value is wanted stands for all its cells */
    size_t depth, scratch_bytes;
    const binding *bindings;
} attempt;

/* The state of computing a whole workbook. */
typedef struct {
    grid *book;
    formula *own; /* the formula in hand */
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
    hash_map functions; /* from a name in capitals to its function_spec */
    buffer text, key;   /* room for building a result's text, and a key for a lookup */
    bool lacks_memory;
} evaluation;

/* Halts the attempt with a doubt, unless it has halted already. Returns an error value, for the
 * caller to pass on. */
operand evaluation_halt(evaluation *run, doubt_kind kind, span detail);

/* Counts steps. Returns whether the attempt goes on. */
bool evaluation_spend(evaluation *run, uint64_t steps);

/* Counts scratch space, of which one attempt may take only so much. Returns whether the attempt
 * goes on. */
bool evaluation_count_bytes(evaluation *run, uint64_t bytes);

/* These give room that lasts for this attempt. They give NULL only if it has halted. */
void *evaluation_allocate(evaluation *run, uint64_t bytes);
matrix *evaluation_new_matrix(evaluation *run, extent size);

/* Makes a value of what was added to `text`, and clears that. Text that is too long for a cell
 * gives #VALUE!. */
operand evaluation_take_text(evaluation *run);
/* Makes a reference that lasts for this attempt. */
operand evaluation_new_area(evaluation *run, area rectangle);

/* Parses text as if it were a formula of the cell in hand. Gives NULL if it is no formula, and
 * after a halt. */
const formula_node *evaluation_parse(evaluation *run, span text, shift by);

/* Puts a formula on top of the queue, from wherever it is. */
void evaluation_enqueue(evaluation *run, formula *wanted);
void evaluation_dequeue(evaluation *run, formula *done);

/* Halts the attempt until the unsettled formula `needed` has been computed. If that is itself
 * waiting for the one in hand, the reference is circular, and the attempt halts for good. */
void evaluation_wait_for(evaluation *run, formula *needed);

static inline operand operand_of_matrix(const matrix *made)
{
    return made ? (operand){.matrix = made, .kind = OPERAND_MATRIX} : ERROR_VALUE;
}
