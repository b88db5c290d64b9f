#include "gate/formula/calculation.h"

#include "base/pieces.h"
#include "gate/formula/digits.h"
#include "gate/formula/evaluate.h"
#include "gate/formula/items.h"
#include "gate/formula/serial.h"

#include <math.h>

/* The state of computing one workbook. `pool` is for the results, which outlast it. */
typedef struct {
    evaluation run;
    arena *pool;
} calculation;

static bool numbers_agree(double a, double b)
{
    return fabs(a - b) <= 1e-9 * fmax(1, fmax(fabs(a), fabs(b)));
}

/* Whether two texts are the same apart from their line ends and the spaces at either end, which
 * programs store in different ways. */
static bool texts_agree(span a, span b)
{
    a = span_trimmed(a);
    b = span_trimmed(b);
    while (a.length && b.length)
        if (!span_equals(span_take_line(&a), span_take_line(&b)))
            return false;
    return a.length == b.length;
}

static bool number_of_stored(operand stored, double *number)
{
    *number = stored.kind == OPERAND_TEXT ? 0 : stored.number;
    return stored.kind != OPERAND_TEXT || digits_read_number(operand_text(stored), number);
}

/* Whether a stored value is the computed one, as far as programs agree on how to store it.
 *
 * Any error counts as any other, and a flag or a number may be stored as another kind. A formula
 * that only names a blank cell gives 0 in Excel, and empty text in Google Sheets. */
static bool agrees(operand computed, operand stored)
{
    double number;
    if (operand_is_error(computed) || operand_is_error(stored))
        return computed.kind == stored.kind;
    if (computed.kind == OPERAND_TEXT)
        return stored.kind == OPERAND_TEXT &&
               texts_agree(operand_text(computed), operand_text(stored));
    if (computed.kind == OPERAND_BLANK && stored.kind == OPERAND_TEXT && stored.length == 0)
        return true;
    return number_of_stored(stored, &number) && numbers_agree(computed.number, number);
}

static const char *keep_text(calculation *job, span text)
{
    const char *copy = arena_string(job->pool, text);
    job->run.lacks_memory |= !copy;
    job->run.steps += text.length;
    return copy ? copy : "";
}

/* Copies a doubt into the pool. If memory runs out it gives a stand-in, and the calculation
 * fails. */
static const doubt *keep_doubt(calculation *job, doubt cause)
{
    static const doubt stand_in = {.kind = DOUBT_LIMIT};
    doubt *kept = arena_alloc(job->pool, sizeof *kept);
    cause.detail.bytes = keep_text(job, cause.detail);
    job->run.lacks_memory |= !kept;
    if (kept)
        *kept = cause;
    return kept ? kept : &stand_in;
}

/* The doubt that explains why a stored value may differ and still be right, or NULL if none
 * does. */
static const doubt *excuse_for_difference(calculation *job, const formula *own)
{
    const grid *book = job->run.book;
    if (!job->run.now.may_differ && !book->rounds_as_shown)
        return NULL;
    return keep_doubt(job, (doubt){book->rounds_as_shown ? DOUBT_AS_SHOWN : DOUBT_UNSURE,
                                   (uint32_t)(own - book->formulas), SPAN("")});
}

/* Gives a formula its final state, and its cell a value. `computed` is NULL if the attempt halted,
 * and `cause` is NULL if the formula rests on nothing doubtful. */
static void settle(calculation *job, formula *own, const operand *computed, const doubt *cause)
{
    if (computed && !cause && own->has_stored && !agrees(*computed, own->stored)) {
        cause = excuse_for_difference(job, own);
        own->differs = !cause;
    }
    bool takes_stored = own->has_stored &&
                        (cause || (!own->differs && computed && computed->kind == OPERAND_BLANK));
    operand held = takes_stored ? own->stored : computed ? *computed : (operand){0};
    if (held.kind == OPERAND_TEXT && !takes_stored)
        held.bytes = keep_text(job, operand_text(held));
    grid_set_value(&job->run.book->cells[own->cell],
                   held.kind == OPERAND_BLANK && computed ? operand_of_number(0) : held);
    own->doubt = cause;
    own->has_value = takes_stored || computed;
    own->state = FORMULA_SETTLED;
    job->run.book->sheets[own->sheet].open_formulas--;
}

/* Settles each cell that an array formula fills, with its own item of the result. */
static void settle_array(calculation *job, formula *leader, const operand *result,
                         const doubt *cause)
{
    evaluation *run = &job->run;
    const grid_cell *first = &run->book->cells[leader->cell];
    area filled = {.sheet = leader->sheet,
                   first->row,
                   first->row + leader->rows - 1,
                   first->column,
                   first->column + leader->columns - 1};
    grid_walk walk = grid_walk_start(run->book, filled, leader->cell, &run->steps);
    for (grid_cell *each; (each = grid_walk_next(&walk));) {
        formula *member = grid_formula_of(run->book, each);
        if (!member || member->origin != leader->origin || !member->rows)
            continue;
        operand item =
            result ? item_spread(run, *result, each->row - filled.top, each->column - filled.left)
                   : (operand){0};
        settle(job, member, result ? &item : NULL, cause);
    }
}

static operand compute(evaluation *run, const formula *own)
{
    if (own->is_data_table)
        return evaluation_halt(run, DOUBT_FUNCTION, SPAN("TABLE"));
    operand result = evaluate_formula(run);
    if (!own->rows)
        return item_single(run, result);
    result = items_as_values(run, result);
    extent size = items_extent(run, result);
    if (own->spills && (size.rows != own->rows || size.columns != own->columns))
        return evaluation_halt(run, DOUBT_UNSURE, SPAN("an array that spills to other cells"));
    return result;
}

/* The doubt that the attempt ended with, or NULL. One that arose in another formula is shared with
 * that formula, so that each cause is kept once. */
static const doubt *doubt_of_attempt(calculation *job)
{
    const attempt *now = &job->run.now;
    return now->stop.kind ? keep_doubt(job, now->stop) : now->inherited_doubt;
}

/* Makes one attempt at a formula, and settles it unless it must wait for others. */
static void try_formula(calculation *job, formula *own)
{
    evaluation *run = &job->run;
    run->own = own;
    run->now = (attempt){.takes_arrays = own->rows > 0};
    run->near = own->cell;
    own->state = FORMULA_WAITING;
    operand result = compute(run, own);
    if (!run->now.is_waiting) {
        evaluation_dequeue(run, own);
        (own->rows ? settle_array : settle)(job, own, run->now.is_halted ? NULL : &result,
                                            doubt_of_attempt(job));
    }
    buffer_clear(&run->text);
    arena_reset(&run->scratch);
}

static void settle_all(calculation *job)
{
    evaluation *run = &job->run;
    formula *all = run->book->formulas;
    for (uint32_t i = 0; i < run->book->formula_count; i++)
        run->book->sheets[all[i].sheet].open_formulas++;
    for (uint32_t i = 0; i < run->book->formula_count && !run->lacks_memory; i++) {
        if (all[i].state == FORMULA_OPEN)
            evaluation_enqueue(run, &all[i]);
        while (run->queue_top && !run->lacks_memory)
            try_formula(job, &all[run->queue_top - 1]);
    }
}

bool calculation_run(grid *book, moment today, size_t size, arena *pool, fault *error)
{
    calculation job = {.pool = pool};
    evaluation *run = &job.run;
    *run = (evaluation){
        .book = book,
        .trees.parser.book = book,
        .parser = {.book = book, .pool = &run->scratch},
        .today = today.is_valid ? serial_of_day(book, today.microseconds / MOMENT_DAY) : -1,
        .allowance = formula_allowance(size),
    };
    run->lacks_memory = !hash_map_init(&run->memos, &run->lasting, 0) || !evaluate_start(run);
    settle_all(&job);
    bool ok = !run->lacks_memory && !run->text.failed && !run->key.failed;
    formula_trees_free(&run->trees);
    buffer_free(&run->parser.key);
    buffer_free(&run->text);
    buffer_free(&run->key);
    arena_free(&run->scratch);
    arena_free(&run->lasting);
    return ok || fault_out_of_memory(error);
}

/* Adds the words for a doubt about a limit of one formula. Returns false for any other doubt. */
static bool add_limit(buffer *out, doubt_kind kind)
{
    if (kind == DOUBT_TOO_LONG)
        buffer_printf(out, "a formula that is longer than the limit of %d KiB",
                      LIMIT_FORMULA_BYTES >> 10);
    else if (kind == DOUBT_TOO_DEEP)
        buffer_printf(out, "more operations inside one another than the limit of %d",
                      LIMIT_FORMULA_DEPTH);
    else if (kind == DOUBT_TOO_LARGE)
        buffer_printf(out, "arrays that are larger than the limit of %d MiB",
                      LIMIT_FORMULA_SCRATCH_BYTES >> 20);
    else
        return false;
    return true;
}

void doubt_add_words(buffer *out, const doubt *cause)
{
    static const char *const words[][2] = {
        [DOUBT_NONE] = {"", ""},
        [DOUBT_FUNCTION] = {"the function ", ", which vetbox does not compute"},
        [DOUBT_SYNTAX] = {"a formula that cannot be read", ""},
        [DOUBT_CHANCE] = {"chance, through ", ""},
        [DOUBT_TODAY] = {"the date, through ", ""},
        [DOUBT_OTHER_BOOK] = {"another workbook", ""},
        [DOUBT_CIRCULAR] = {"a circular reference", ""},
        [DOUBT_LIMIT] = {"more work than the limit for a workbook of this size", ""},
        [DOUBT_UNSURE] = {"", ", in which programs or regions differ"},
        [DOUBT_AS_SHOWN] = {"the workbook's setting to round each value as it is shown", ""},
    };
    if (add_limit(out, cause->kind))
        return;
    bool is_unnamed = cause->kind == DOUBT_UNSURE && cause->detail.length == 0;
    buffer_printf(out, "%s%s%s", words[cause->kind][0],
                  is_unnamed ? "a conversion" : text_show(cause->detail).text,
                  words[cause->kind][1]);
}
