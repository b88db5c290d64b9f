#include "gate/formula/evaluation.h"

/* Filling BYTES_PER_STEP of scratch space counts as one step. LONGEST_TEXT is Excel's limit on the
 * characters of a cell. */
enum { BYTES_PER_STEP = 16, LONGEST_TEXT = 32767 };

operand evaluation_halt(evaluation *run, doubt_kind kind, span detail)
{
    if (!run->now.is_halted)
        run->now.stop = (doubt){kind, (uint32_t)(run->own - run->book->formulas), detail};
    run->now.is_halted = true;
    return ERROR_VALUE;
}

bool evaluation_spend(evaluation *run, uint64_t steps)
{
    run->steps += steps;
    if (run->steps > run->allowance || run->lacks_memory)
        evaluation_halt(run, DOUBT_LIMIT, SPAN(""));
    return !run->now.is_halted;
}

bool evaluation_count_bytes(evaluation *run, uint64_t bytes)
{
    if (bytes > LIMIT_FORMULA_SCRATCH_BYTES - run->now.scratch_bytes)
        evaluation_halt(run, DOUBT_TOO_LARGE, SPAN(""));
    if (run->now.is_halted)
        return false;
    run->now.scratch_bytes += (size_t)bytes;
    return evaluation_spend(run, bytes / BYTES_PER_STEP);
}

void *evaluation_allocate(evaluation *run, uint64_t bytes)
{
    if (!evaluation_count_bytes(run, bytes))
        return NULL;
    void *block = arena_alloc(&run->scratch, (size_t)bytes);
    run->lacks_memory |= !block;
    return evaluation_spend(run, 0) ? block : NULL;
}

matrix *evaluation_new_matrix(evaluation *run, extent size)
{
    uint64_t count = (uint64_t)size.kept_rows * size.columns;
    matrix *made = evaluation_allocate(run, sizeof *made + count * sizeof(operand));
    if (made) {
        made->size = size;
        memset(made->items, 0, (size_t)count * sizeof(operand));
    }
    return made;
}

operand evaluation_take_text(evaluation *run)
{
    span built = buffer_span(&run->text);
    buffer_clear(&run->text);
    run->lacks_memory |= run->text.failed;
    char *copy = evaluation_allocate(run, built.length + 1);
    if (!copy || (built.length > LONGEST_TEXT && text_character_count(built) > LONGEST_TEXT))
        return ERROR_VALUE;
    memcpy(copy, built.bytes, built.length);
    return operand_of_text((span){copy, built.length});
}

operand evaluation_new_area(evaluation *run, area rectangle)
{
    area *made = evaluation_allocate(run, sizeof *made);
    if (!made)
        return ERROR_VALUE;
    *made = rectangle;
    return (operand){.area = made, .kind = OPERAND_AREA};
}

const formula_node *evaluation_parse(evaluation *run, span text, shift by)
{
    const grid_cell *here = &run->book->cells[run->own->cell];
    formula_parser *parser = &run->parser;
    if (!evaluation_spend(run, text.length))
        return NULL;
    parser->sheet = run->own->sheet;
    parser->row = here->row;
    parser->column = here->column;
    parser->by = by;
    const formula_node *root = formula_parse(parser, text);
    run->lacks_memory |= parser->lacks_memory;
    return evaluation_count_bytes(run, parser->bytes) ? root : NULL;
}

void evaluation_dequeue(evaluation *run, formula *done)
{
    formula *all = run->book->formulas;
    *(done->above ? &all[done->above - 1].below : &run->queue_top) = done->below;
    if (done->below)
        all[done->below - 1].above = done->above;
}

void evaluation_enqueue(evaluation *run, formula *wanted)
{
    formula *all = run->book->formulas;
    if (wanted->state == FORMULA_QUEUED)
        evaluation_dequeue(run, wanted);
    wanted->state = FORMULA_QUEUED;
    wanted->above = 0;
    wanted->below = run->queue_top;
    run->queue_top = (uint32_t)(wanted - all) + 1;
    if (wanted->below)
        all[wanted->below - 1].above = run->queue_top;
}

/* All the cells of an array are computed with its first, so that is the one to wait for. */
void evaluation_wait_for(evaluation *run, formula *needed)
{
    formula *leader = needed->rows ? &run->book->formulas[needed->origin] : needed;
    if (leader->state == FORMULA_WAITING) {
        evaluation_halt(run, DOUBT_CIRCULAR, SPAN(""));
        return;
    }
    evaluation_enqueue(run, leader);
    run->now.is_halted = run->now.is_waiting = true;
}
