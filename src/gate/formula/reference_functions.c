/* Functions that make a reference, or tell of one. */
#include "base/pieces.h"
#include "gate/formula/functions.h"

static operand index_into(const function_call *call)
{
    operand table = call->arguments[0];
    int64_t row = call_whole(call, 1);
    int64_t column = call_whole(call, 2);
    if (operand_is_error(table))
        return table;
    for (int64_t part = call_whole_or(call, 3, 1); part > 1; part--) {
        if (!items_are_union(table))
            return ERROR_REFERENCE;
        table.area = table.area->next;
    }
    extent size = items_extent(call->run, table);
    if (call->count == 2 && size.rows == 1) {
        column = row;
        row = 1;
    }
    if (row < 0 || column < 0)
        return ERROR_VALUE;
    if (row > size.rows || column > size.columns ||
        (call->count == 2 && !column && size.columns > 1 && row && table.kind == OPERAND_AREA))
        return ERROR_REFERENCE;
    return items_part(call->run, table, (uint32_t)(row - (row > 0)),
                      (uint32_t)(column - (column > 0)),
                      (extent){row ? 1 : size.rows, column ? 1 : size.columns, 1});
}

/* Moves one side of a rectangle by `by`, and gives it a length, which if negative reaches back from
 * the start. Returns false if it then lies outside the sheet. */
static bool move_ends(int64_t by, int64_t length, int64_t count, uint32_t *low, uint32_t *high)
{
    int64_t first = *low + by + (length < 0 ? length + 1 : 0);
    int64_t last = first + (length < 0 ? -length : length) - 1;
    *low = (uint32_t)first;
    *high = (uint32_t)last;
    return length != 0 && first >= 0 && last < count;
}

static operand offset_from(const function_call *call)
{
    operand start = call->arguments[0];
    if (start.kind != OPERAND_AREA || items_are_union(start))
        return operand_is_error(start) ? start : ERROR_VALUE;
    extent size = items_extent(call->run, start);
    area moved = *start.area;
    bool fits =
        move_ends(call_whole(call, 1), call_has(call, 3) ? call_whole(call, 3) : size.rows,
                  GRID_ROWS, &moved.top, &moved.bottom) &&
        move_ends(call_whole(call, 2), call_has(call, 4) ? call_whole(call, 4) : size.columns,
                  GRID_COLUMNS, &moved.left, &moved.right);
    return fits ? evaluation_new_area(call->run, moved) : ERROR_REFERENCE;
}

/* INDIRECT. It reads addresses in the style A1 and names, but not the style R1C1. */
static operand reference_from_text(const function_call *call)
{
    evaluation *run = call->run;
    if (call_number_or(call, 1, 1) == 0)
        return call_refuse_case(call);
    const formula_node *read = evaluation_parse(run, call_text(call, 0), (shift){0});
    if (read && read->kind == NODE_OTHER_BOOK)
        return evaluation_halt(run, DOUBT_OTHER_BOOK, SPAN(""));
    if (read && read->kind == NODE_NAME)
        return (operand){.node = read, .kind = OPERAND_DEFERRED};
    if (read && read->kind == NODE_CHAIN)
        return call_refuse_case(call);
    return read && read->value.kind == OPERAND_AREA ? read->value : ERROR_REFERENCE;
}

/* ROW, or with the variant COLUMN. In an array formula they number all the rows or columns. */
static operand number_of_place(const function_call *call)
{
    evaluation *run = call->run;
    const grid_cell *here = &run->book->cells[run->own->cell];
    area own = {.top = here->row,
                here->row + (run->own->rows ? run->own->rows - 1 : 0),
                here->column,
                here->column + (run->own->rows ? run->own->columns - 1 : 0)};
    if (call->count && call->arguments[0].kind != OPERAND_AREA)
        return operand_is_error(call->arguments[0]) ? call->arguments[0] : ERROR_VALUE;
    const area *asked = call->count ? call->arguments[0].area : &own;
    bool is_across = call->spec->variant;
    uint32_t first = is_across ? asked->left : asked->top;
    uint32_t count = (is_across ? asked->right : asked->bottom) - first + 1;
    if (count == 1 || !run->now.takes_arrays)
        return operand_of_number(first + 1.0);
    matrix *made =
        evaluation_new_matrix(run, is_across ? (extent){1, count, 1} : (extent){count, 1, count});
    for (uint32_t i = 0; made && i < count; i++)
        made->items[i] = operand_of_number(first + 1.0 + i);
    return operand_of_matrix(made);
}

static operand count_places(const function_call *call)
{
    extent size = items_extent(call->run, call->arguments[0]);
    if (operand_is_error(call->arguments[0]) || items_are_union(call->arguments[0]))
        return ERROR_REFERENCE;
    return operand_of_number(call->spec->variant ? size.columns : size.rows);
}

static operand spell_address(const function_call *call)
{
    int64_t row = call_whole(call, 0);
    int64_t column = call_whole(call, 1);
    int64_t style = call_has(call, 2) ? call_whole(call, 2) : 1;
    if (call->count > 4 || (call_has(call, 3) && call_number(call, 3) == 0))
        return call_refuse_case(call);
    if (row < 1 || row > GRID_ROWS || column < 1 || column > GRID_COLUMNS || style < 1 || style > 4)
        return ERROR_VALUE;
    buffer_printf(&call->run->text, "%s%s%s%d", style % 2 ? "$" : "",
                  column_name((size_t)column - 1).text, style <= 2 ? "$" : "", (int)row);
    return evaluation_take_text(call->run);
}

/* SINGLE, which is how a file spells the operator @. */
static operand take_single(const function_call *call)
{
    return item_single(call->run, call->arguments[0]);
}

/* ANCHORARRAY, which is how a file spells A1#: all that the array formula in A1 fills. */
static operand spilled_area(const function_call *call)
{
    evaluation *run = call->run;
    const area *start = call->arguments[0].kind == OPERAND_AREA ? call->arguments[0].area : NULL;
    const grid_cell *first =
        start ? grid_find(run->book, start->sheet, start->top, start->left, &run->near) : NULL;
    const formula *source = first ? grid_formula_of(run->book, first) : NULL;
    if (!source || !source->rows)
        return ERROR_REFERENCE;
    return items_part(run, call->arguments[0], 0, 0, (extent){source->rows, source->columns, 1});
}

static operand text_of_link(const function_call *call)
{
    return call->arguments[call->count - 1];
}

const function_spec formula_reference_functions[] = {
    {"INDEX", "annn", 2, index_into, 0},
    {"OFFSET", "rnnnn", 3, offset_from, 0},
    {"INDIRECT", "tb", 1, reference_from_text, 0},
    {"ROW", "r", 0, number_of_place, 0},
    {"COLUMN", "r", 0, number_of_place, 1},
    {"ROWS", "a", 1, count_places, 0},
    {"COLUMNS", "a", 1, count_places, 1},
    {"ADDRESS", "nnnbt", 2, spell_address, 0},
    {"SINGLE", "r", 1, take_single, 0},
    {"ANCHORARRAY", "r", 1, spilled_area, 0},
    {"HYPERLINK", "vv", 1, text_of_link, 0},
    {0},
};
