#include "gate/formula/items.h"

#include "gate/formula/area_memos.h"

operand item_of_cell(evaluation *run, const grid_cell *in)
{
    formula *source = in ? grid_formula_of(run->book, in) : NULL;
    if (!in || run->now.is_halted)
        return (operand){0};
    if (source && source->state != FORMULA_SETTLED) {
        evaluation_wait_for(run, source);
    } else if (source && source->doubt && (!source->has_value || !run->now.inherited_doubt)) {
        run->now.inherited_doubt = source->doubt;
        run->now.is_halted = !source->has_value;
    }
    /* Whatever a function does with text costs in step with its length, so that is counted here. */
    run->steps += in->length / 4;
    return grid_value(in);
}

extent items_extent(const evaluation *run, operand any)
{
    if (any.kind != OPERAND_AREA)
        return any.kind == OPERAND_MATRIX ? any.matrix->size : (extent){1, 1, 1};
    const area *own = any.area;
    uint32_t rows = own->bottom - own->top + 1;
    uint32_t used = grid_used_rows(run->book, own->sheet);
    uint32_t kept = (used > own->top ? used - own->top : 0) + 1;
    return (extent){rows, own->right - own->left + 1, kept < rows ? kept : rows};
}

operand item_at(evaluation *run, operand any, uint32_t row, uint32_t column)
{
    run->steps++;
    if (any.kind == OPERAND_AREA)
        return item_of_cell(run, grid_find(run->book, any.area->sheet, any.area->top + row,
                                           any.area->left + column, &run->near));
    if (any.kind == OPERAND_MATRIX) {
        extent size = any.matrix->size;
        row = row < size.kept_rows ? row : size.kept_rows - 1;
        any = any.matrix->items[(size_t)row * size.columns + column];
    }
    run->steps += any.length / 4;
    return any;
}

operand item_spread(evaluation *run, operand any, uint32_t row, uint32_t column)
{
    extent size = items_extent(run, any);
    row = size.rows == 1 ? 0 : row;
    column = size.columns == 1 ? 0 : column;
    return row < size.rows && column < size.columns ? item_at(run, any, row, column) : ERROR_ABSENT;
}

operand item_single(evaluation *run, operand any)
{
    if (any.kind != OPERAND_AREA)
        return item_at(run, any, 0, 0);
    const area *own = any.area;
    const grid_cell *here = &run->book->cells[run->own->cell];
    uint32_t row = own->top == own->bottom ? own->top : here->row;
    uint32_t column = own->left == own->right ? own->left : here->column;
    if (own->next || row < own->top || row > own->bottom || column < own->left ||
        column > own->right)
        return ERROR_VALUE;
    return item_at(run, any, row - own->top, column - own->left);
}

/* Queues the unsettled formulas of one area. Its memo keeps how far down it is settled, so that no
 * cell is looked at twice for this. */
static void settle_area(evaluation *run, area rest)
{
    area_memo *memo = area_memo_of(run, rest);
    rest.top += memo ? memo->settled_rows : 0;
    grid_walk walk = grid_walk_start(run->book, rest, run->near, &run->steps);
    for (grid_cell *each = grid_walk_next(&walk); each && !run->now.stop.kind;
         each = grid_walk_next(&walk)) {
        formula *source = grid_formula_of(run->book, each);
        if (source && source->state != FORMULA_SETTLED)
            evaluation_wait_for(run, source);
    }
    if (memo && !run->now.is_halted && rest.bottom >= rest.top)
        memo->settled_rows += rest.bottom - rest.top + 1;
}

bool items_settle(evaluation *run, operand any)
{
    for (const area *each = any.kind == OPERAND_AREA ? any.area : NULL;
         each && evaluation_spend(run, 1); each = each->next)
        if (run->book->sheets[each->sheet].open_formulas)
            settle_area(run, *each);
    return evaluation_spend(run, 0);
}

bool items_fit_extent(evaluation *run, operand any, extent *size)
{
    extent own = items_extent(run, any);
    size->kept_rows = own.kept_rows > size->kept_rows ? own.kept_rows : size->kept_rows;
    return own.rows == size->rows && own.columns == size->columns && !items_are_union(any) &&
           items_settle(run, any);
}

static operand copy_part(evaluation *run, operand any, uint32_t row, uint32_t column, extent size)
{
    uint32_t kept = items_extent(run, any).kept_rows;
    kept = kept > row ? kept - row : 1;
    size.kept_rows = kept < size.rows ? kept : size.rows;
    matrix *made = evaluation_new_matrix(run, size);
    for (uint32_t down = 0; made && down < size.kept_rows; down++)
        for (uint32_t across = 0; across < size.columns; across++)
            made->items[(size_t)down * size.columns + across] =
                item_at(run, any, row + down, column + across);
    return operand_of_matrix(made);
}

operand items_as_values(evaluation *run, operand any)
{
    if (any.kind != OPERAND_AREA)
        return any;
    extent size = items_extent(run, any);
    if (items_are_union(any))
        return ERROR_VALUE;
    if (extent_is_single(size))
        return item_at(run, any, 0, 0);
    return items_settle(run, any) ? copy_part(run, any, 0, 0, size) : ERROR_VALUE;
}

operand items_part(evaluation *run, operand any, uint32_t row, uint32_t column, extent size)
{
    if (any.kind != OPERAND_AREA)
        return extent_is_single(size) ? item_at(run, any, row, column)
                                      : copy_part(run, any, row, column, size);
    uint32_t top = any.area->top + row;
    uint32_t left = any.area->left + column;
    return evaluation_new_area(
        run,
        (area){.sheet = any.area->sheet, top, top + size.rows - 1, left, left + size.columns - 1});
}

item_walk items_walk(evaluation *run, operand any)
{
    item_walk walk = {run, any, .times = 1};
    if (items_settle(run, any) && any.kind == OPERAND_AREA)
        walk.cells = grid_walk_start(run->book, *any.area, run->near, &run->steps);
    return walk;
}

static bool next_cell(item_walk *walk, operand *item)
{
    evaluation *run = walk->run;
    while (!(walk->cell = grid_walk_next(&walk->cells)) && walk->cells.over.next)
        walk->cells = grid_walk_start(run->book, *walk->cells.over.next, run->near, &run->steps);
    *item = item_of_cell(run, walk->cell);
    return walk->cell && !run->now.is_halted;
}

bool items_next(item_walk *walk, operand *item)
{
    if (!evaluation_spend(walk->run, 0))
        return false;
    if (walk->over.kind == OPERAND_AREA)
        return next_cell(walk, item);
    extent size = items_extent(walk->run, walk->over);
    while (walk->next < (uint64_t)size.kept_rows * size.columns) {
        uint32_t row = (uint32_t)(walk->next / size.columns);
        *item = item_at(walk->run, walk->over, row, (uint32_t)(walk->next++ % size.columns));
        walk->times = extent_times(size, row);
        if (item->kind != OPERAND_BLANK)
            return true;
    }
    return false;
}
